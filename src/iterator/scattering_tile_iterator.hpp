// A swizzled tile in shared memory -> global memory, for a matrix that TMA cannot address.
#pragma once

#include <algorithm>

#include "iterator/global_matrix.hpp"
#include "iterator/shift_bytes.hpp"

namespace tgblas {

// Eight threads store a line of 128 bytes. All that lies in whole chunks of global memory is shifted
// and stored as such. The few elements before and after those go one by one.
template <class Layout, int threads>
class ScatteringTileIterator {
  static constexpr int chunks = Layout::line_bytes / chunk_bytes;
  static constexpr int lines_per_pass = threads / chunks;
  using Element = std::uint16_t;
  static_assert(chunks == 8 && Layout::panels == 1 && Layout::element_bytes == sizeof(Element));
  static_assert(lines_per_pass % 8 == 0, "a thread's lines have one misalignment, and one swizzle");

 public:
  TG_DEVICE ScatteringTileIterator(const GlobalMatrix& matrix, PitchLinear origin, int thread)
      : line_(thread / chunks),
        place_(thread % chunks),
        data_(matrix.data + (std::int64_t{origin.strided} + line_) * matrix.pitch_bytes +
              std::int64_t{origin.contiguous} * bytes_of<Element>),
        pitch_bytes_(matrix.pitch_bytes),
        line_bytes_(
            std::max(0, std::min(matrix.extent.contiguous - origin.contiguous, int{Layout::contiguous})) *
            bytes_of<Element>),
        lines_left_(matrix.extent.strided - origin.strided - line_) {}

  TG_DEVICE void store(isa::SharedAddress tile) const {
    const int head = std::min(-misalignment_of(data_) & (chunk_bytes - 1), line_bytes_);
    const int tail = head + ((line_bytes_ - head) & -chunk_bytes);
    const int chunk = place_ * chunk_bytes;
    const int element = place_ * bytes_of<Element>;
    TG_UNROLL
    for (int later = 0; later < Layout::lines; later += lines_per_pass) {
      if (later >= lines_left_) break;
      std::byte* const line = data_ + later * pitch_bytes_;
      const auto address = [&](int byte) {
        return tile + later * Layout::line_bytes + (Layout::offset({0, line_}) ^ byte);
      };
      if (head + chunk < tail) {
        std::array<Chunk, 2> pair{isa::load_shared<Chunk>(address(chunk))};
        if (head > 0) pair[1] = isa::load_shared<Chunk>(address(chunk + chunk_bytes));
        isa::store_global(line + head + chunk, shift_bytes(pair, head)[0]);
      }
      if (element < head) isa::store_global(line + element, isa::load_shared<Element>(address(element)));
      if (tail + element < line_bytes_)
        isa::store_global(line + tail + element, isa::load_shared<Element>(address(tail + element)));
    }
  }

 private:
  int line_;
  int place_;
  std::byte* data_;  // of this thread's first line
  std::int64_t pitch_bytes_;
  int line_bytes_;  // inside the matrix
  int lines_left_;
};

}  // namespace tgblas
