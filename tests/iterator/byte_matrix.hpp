// A matrix of random bytes in global memory, and what its tiles should hold.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "control.hpp"
#include "iterator/global_matrix.hpp"

namespace tgblas::test {

using Bytes = std::vector<std::uint8_t>;

// None is zero, so that zero fill stands out.
inline Bytes random_bytes(int count, unsigned seed) {
  std::minstd_rand random(seed);
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = 1 + random() % 255;
  return bytes;
}

// Tiles that follow one another along a rank. Their image is each in turn, line by line, unpadded.
struct Walk {
  PitchLinear shape;
  PitchLinear origin;
  Rank rank = Rank::strided;
  int tiles = 1;

  [[nodiscard]] int elements() const { return tiles * shape.contiguous * shape.strided; }

  [[nodiscard]] int index_in_image(int tile, PitchLinear at) const {
    return (tile * shape.strided + at.strided) * shape.contiguous + at.contiguous;
  }
};

// In bytes past a 16-byte boundary.
struct Misalignment {
  int address = 0;
  int pitch = 0;
};

class ByteMatrix {
 public:
  ByteMatrix(int element_bytes, PitchLinear extent, Misalignment off = {})
      : element_bytes_(element_bytes),
        extent_(extent),
        first_(margin + off.address),
        pitch_(ceil_div(extent.contiguous * element_bytes, 16) * 16 + margin + off.pitch),
        bytes_(random_bytes(first_ + (extent.strided + 1) * pitch_, 1)) {}

  [[nodiscard]] GlobalMatrix view() {
    return {reinterpret_cast<std::byte*>(&bytes_[first_]), pitch_, extent_};
  }

  // The padding included.
  [[nodiscard]] const Bytes& bytes() const { return bytes_; }

  // While the result lives, the simulator refuses any access to the padding or beyond. A line
  // counts as a whole number of units of `grain` bytes.
  [[nodiscard]] isa::sim::ScopedGlobalRanges guard(bool writable, int grain = 1) const {
    std::vector<isa::sim::GlobalRange> lines(extent_.strided);
    const int line_bytes = ceil_div(extent_.contiguous * element_bytes_, grain) * grain;
    for (int i = 0; i < extent_.strided; ++i) {
      lines[i] = {&bytes_[first_ + i * pitch_], static_cast<std::size_t>(line_bytes), writable};
    }
    return isa::sim::ScopedGlobalRanges(lines);
  }

  [[nodiscard]] Bytes image_of(const Walk& walk) const {
    Bytes image(walk.elements() * element_bytes_);
    for_each_inside(walk, [&](int in_image, int in_matrix) { image[in_image] = bytes_[in_matrix]; });
    return image;
  }

  [[nodiscard]] Bytes bytes_after_storing(const Walk& walk, const Bytes& image) const {
    Bytes bytes = bytes_;
    for_each_inside(walk, [&](int in_image, int in_matrix) { bytes[in_matrix] = image[in_image]; });
    return bytes;
  }

 private:
  static constexpr int margin = 16;

  template <class Visit>
  void for_each_inside(const Walk& walk, const Visit& visit) const {
    const auto [width, height] = walk.shape;
    for (int i = 0; i < walk.elements(); ++i) {
      const int tile = i / (width * height);
      const int along =
          walk.origin.contiguous + i % width + (walk.rank == Rank::contiguous ? tile * width : 0);
      const int line =
          walk.origin.strided + i / width % height + (walk.rank == Rank::strided ? tile * height : 0);
      if (along >= extent_.contiguous || line >= extent_.strided) continue;
      for (int byte = 0; byte < element_bytes_; ++byte) {
        visit(i * element_bytes_ + byte, first_ + line * pitch_ + along * element_bytes_ + byte);
      }
    }
  }

  int element_bytes_;
  PitchLinear extent_;
  int first_;
  int pitch_;
  Bytes bytes_;
};

}  // namespace tgblas::test
