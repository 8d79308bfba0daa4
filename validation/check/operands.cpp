#include "check/operands.hpp"

#include <algorithm>
#include <cstdlib>

namespace tgblas::validation {
namespace {

constexpr std::uint64_t c_seed = 3;

// Each array starts on a 256-byte boundary, as an allocation of its own would.
std::size_t array_length(const Case& gemm) {
  std::size_t entries = 0;
  for (const Case& group : gemm.groups()) entries += group.batch();
  return (entries / 32 + 1) * 32;
}

// The pointers are out of order, so that no stride leads from one to the next.
std::int64_t entry_in_place(std::int64_t place, std::int64_t entries) {
  return place % 2 == 0 ? entries - 1 - place / 2 : place / 2;
}

void* data_of(const Matrix& matrix, std::int64_t entry = 0) {
  return matrix.buffer == nullptr ? nullptr : matrix.data(entry);
}

}  // namespace

Matrix lay_out(const Operand& operand, Element element, bool guarded) {
  const bool empty = operand.rows == 0 || operand.columns == 0 || operand.entries == 0;
  const std::int64_t stride = empty ? 0 : operand.stride();
  const Slot extent = operand.extent();
  const std::int64_t span =
      empty ? 0 : (operand.entries - 1) * std::abs(stride) + (extent.line - 1) * operand.ld + extent.along;
  const std::int64_t before = operand.offset + (guarded ? 256 / (bytes_of(element) * operand.parts) : 0);
  // An overrun starts within one leading dimension of the last column, or one stride of the last entry.
  const std::int64_t reach = std::max(2 * operand.ld, operand.entries > 1 ? std::abs(stride) : 0);
  const std::int64_t after = guarded ? std::min<std::int64_t>(reach, 1 << 20) + 256 : 0;
  return {.element = element,
          .rows = operand.rows,
          .columns = operand.columns,
          .ld = operand.ld,
          .first = before,
          .size = before + span + after,
          .parts = operand.parts,
          .entries = empty ? 0 : operand.entries,
          .stride = stride,
          .reversed = operand.reversed,
          .order = operand.order};
}

std::size_t pointer_array_bytes(const Case& gemm) { return 3 * array_length(gemm) * sizeof(void*); }

const void* upload_scalar(Machine& machine, const Types& types, Complex scalar, void* address) {
  std::vector<std::byte> bytes;
  append_scalar(bytes, types, scalar);
  machine.upload(address, bytes.data(), bytes.size());
  return address;
}

Contents initial_c(const Case& group, const Matrix& c) {
  return {c, group.beta.is_zero() || group.lt.separate_source ? Values{Pattern::poison} : group.c.values,
          c_seed};
}

Pointers prepare(Machine& machine, const Case& gemm, const Operands& operands, Output output) {
  const std::size_t length = gemm.entry_point.takes_arrays() ? array_length(gemm) : 0;
  std::vector<void*> arrays(3 * length);
  std::size_t next = 0;
  for (std::size_t i = 0; i < operands.groups.size(); ++i) {
    const Case& group = gemm.groups()[i];
    const Buffers& buffers = operands.groups[i];
    Contents c = initial_c(group, buffers.c);
    if (output == Output::second) c.matrix.buffer = buffers.second_c;
    machine.fill(c);
    if (length == 0) {
      Pointers pointers{data_of(buffers.a), data_of(buffers.b), c.matrix.data(), operands.alpha,
                        operands.beta};
      prepare_companions(machine, buffers.companions, output == Output::second, pointers);
      return pointers;
    }

    for (std::int64_t place = 0; place < group.batch(); ++place, ++next) {
      const std::int64_t entry = entry_in_place(place, group.batch());
      arrays[next] = data_of(buffers.a, entry);
      arrays[length + next] = data_of(buffers.b, entry);
      arrays[2 * length + next] = c.matrix.data(entry);
    }
  }
  machine.upload(operands.pointer_arrays, arrays.data(), arrays.size() * sizeof(void*));
  auto* const uploaded = static_cast<void**>(operands.pointer_arrays);
  return {uploaded, uploaded + length, uploaded + 2 * length, operands.alpha, operands.beta};
}

}  // namespace tgblas::validation
