// The device's memory, as verification reaches it: in a stream's order, and waiting for each read.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/problem.hpp"
#include "isa/scratch_driver.hpp"
#include "shim/observe/waiting.hpp"

namespace tgblas::shim {

// Ends the verification of one call. The cause is a literal.
struct CannotVerify {
  const char* cause;
};

using Value = std::complex<double>;

inline Value value_at(const std::byte* host, DataType type) {
  if (type == DataType::i8) return static_cast<std::int8_t>(host[0]);
  if (type == DataType::ci8)
    return {value_at(host, DataType::i8).real(), value_at(host + 1, DataType::i8).real()};
  if (type == DataType::bf16) {
    BFloat16 value{};
    std::memcpy(&value, host, sizeof value);
    return to_float(value);
  }
  const Complex<double> value = read_scalar(host, type);
  return {value.real, value.imaginary};
}

inline void copy_in_order(const isa::LineCopy& copy, isa::Stream stream) {
  if (isa::copy_lines(copy, stream)) throw CannotVerify{"CUDA refused a copy"};
}

// The lines, without the gaps between them.
inline void fetch_lines(const void* from, std::int64_t pitch, std::int64_t line_bytes, std::int64_t lines,
                        isa::Stream stream, std::vector<std::byte>& host) {
  host.resize(line_bytes * lines);
  copy_in_order({from, pitch, host.data(), line_bytes, line_bytes, lines}, stream);
  if (!wait_for(stream)) throw CannotVerify{"the stream has failed"};
}

// Where each matrix of a batch starts.
class Starts {
 public:
  Starts(const void* data, const Entries& entries, DataType type, const Problem& problem, isa::Stream stream)
      : data_(data), stride_(entries.stride * size_of(type)), offset_(entries.offset * size_of(type)) {
    const std::int64_t bytes = problem.batch * bytes_of<void*>;
    if (problem.pointer_arrays) fetch_lines(data, bytes, bytes, 1, stream, pointers_);
  }

  const std::byte* operator[](std::int64_t entry) const {
    if (pointers_.empty()) return static_cast<const std::byte*>(data_) + entry * stride_;
    const std::byte* start = nullptr;
    std::memcpy(&start, &pointers_[entry * sizeof start], sizeof start);
    return start + offset_;
  }

 private:
  const void* data_;
  std::int64_t stride_;
  std::int64_t offset_;
  std::vector<std::byte> pointers_;
};

// Calls visit(entry, column, columns) for runs of at most `most` columns of C that lie ldc apart. A run goes
// on into the next entries where they follow without a break, so that many small matrices take one copy.
template <class Visit>
void for_runs_of_columns(const Problem& problem, std::int64_t most, const Visit& visit) {
  const bool joins = !problem.pointer_arrays && problem.c_entries.stride == problem.ldc * problem.n;
  const std::int64_t all = problem.n * problem.batch;
  for (std::int64_t first = 0; first < all;) {
    const std::int64_t columns = std::min(most, joins ? all - first : problem.n - first % problem.n);
    visit(first / problem.n, first % problem.n, columns);
    first += columns;
  }
}

}  // namespace tgblas::shim
