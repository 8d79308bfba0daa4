#include "bench/arena.hpp"

#include <algorithm>
#include <utility>

#include "bench/timing.hpp"
#include "support/errors.hpp"

namespace tgblas::validation {
namespace {

// The libraries load their kernels on first use, and need room for that.
constexpr double usable_share_of_memory = 0.9;

// By how many times gaps may swell the memory that the operand sets take.
constexpr double most_gaps = 16;

constexpr std::size_t scalar_slot_bytes = 256;

std::size_t slot_bytes(std::size_t bytes) { return (bytes + 255) / 256 * 256; }
std::size_t slot_bytes(const Matrix& matrix) { return slot_bytes(matrix.buffer_bytes()); }

std::size_t companion_bytes_of(const Case& gemm, bool second_output) {
  std::size_t total = 0;
  allocate_companions(gemm, second_output, [&](std::size_t bytes) {
    total += slot_bytes(bytes);
    return nullptr;
  });
  return total;
}

struct Footprint {
  Matrix a;
  Matrix b;
  Matrix c;
  Matrix guarded_c;
  std::size_t array_bytes = 0;      // of one set
  std::size_t companion_bytes = 0;  // of one set, if it were the check's
  int sets = 0;

  std::size_t input_bytes() const { return sets * (slot_bytes(a) + slot_bytes(b)); }
  // Pointer arrays or companions follow the outputs: those of each set, and then the check's.
  std::size_t arrays_start() const { return std::max(sets * slot_bytes(c), 2 * slot_bytes(guarded_c)); }
  std::size_t output_bytes() const { return arrays_start() + (sets + 1) * (array_bytes + companion_bytes); }
};

// Nothing for a case so large that its bytes could overflow.
std::optional<Footprint> footprint_of(const Case& gemm) {
  if (gemm.bytes() > most_case_bytes) return std::nullopt;
  const Matrix a = lay_out(gemm.a, gemm.types.input, false);
  const Matrix b = lay_out(gemm.b, gemm.types.input, false);
  const Matrix c = lay_out(gemm.c, gemm.types.output, false);
  const std::size_t array_bytes = gemm.entry_point.takes_arrays() ? pointer_array_bytes(gemm) : 0;
  // Gaps between columns or entries push nothing out of the cache.
  const auto touched = [](const Matrix& matrix) {
    const std::int64_t elements = matrix.rows * matrix.columns;
    const double all = static_cast<double>(elements) * static_cast<double>(matrix.entries) * matrix.parts *
                       bytes_of(matrix.element);
    return std::min(all, static_cast<double>(matrix.buffer_bytes()));
  };
  const auto others = static_cast<double>(array_bytes + companion_bytes_of(gemm, false));
  const int sets = std::min(operand_sets_for(touched(a) + touched(b) + touched(c) + others),
                            operand_sets_for(gemm.bytes() / most_gaps));
  return Footprint{
      a, b, c, lay_out(gemm.c, gemm.types.output, true), array_bytes, companion_bytes_of(gemm, true), sets};
}

void* at(const Memory& pool, std::size_t offset) { return static_cast<std::byte*>(pool.get()) + offset; }

// Uploads the addresses of the entries of `set`, in order, and returns the three arrays.
Pointers upload_arrays(Machine& machine, const Footprint& footprint, Pointers set, void* destination) {
  const std::size_t length = footprint.array_bytes / (3 * sizeof(void*));
  std::vector<const void*> addresses;
  addresses.reserve(3 * length);
  const auto append = [&](const Matrix& matrix, const void* start) {
    const std::int64_t step = matrix.stride * matrix.parts * bytes_of(matrix.element);
    for (std::int64_t entry = 0; entry < matrix.entries; ++entry)
      addresses.push_back(static_cast<const std::byte*>(start) + entry * step);
    addresses.resize(addresses.size() + length - matrix.entries);
  };
  append(footprint.a, set.a);
  append(footprint.b, set.b);
  append(footprint.c, set.c);
  machine.upload(destination, addresses.data(), footprint.array_bytes);
  auto* const arrays = static_cast<void**>(destination);
  return {arrays, arrays + length, arrays + 2 * length, set.alpha, set.beta};
}

}  // namespace

Arena::Arena(Machine& machine, const std::vector<Case>& cases) : machine_(machine) {
  const auto usable =
      static_cast<std::size_t>(usable_share_of_memory * static_cast<double>(machine.free_bytes()));
  for (const Case& gemm : cases) {
    const std::optional<Footprint> footprint = footprint_of(gemm);
    if (!footprint) continue;
    const std::size_t inputs = std::max(input_bytes_, footprint->input_bytes());
    const std::size_t outputs = std::max(output_bytes_, footprint->output_bytes());
    if (inputs + outputs > usable) continue;
    input_bytes_ = inputs;
    output_bytes_ = outputs;
  }
  if (input_bytes_ == 0) return;
  inputs_ = machine.allocate(input_bytes_);
  outputs_ = machine.allocate(output_bytes_);
  scalars_ = machine.allocate(2 * scalar_slot_bytes);
}

void Arena::fill_inputs(const Case& gemm, std::size_t bytes) {
  const Element element = gemm.types.input;
  if (input_element_ == element && filled_bytes_ >= bytes) return;
  const auto size = static_cast<std::int64_t>(bytes / bytes_of(element));
  const Matrix pool{
      .buffer = inputs_.get(), .element = element, .rows = size, .columns = 1, .ld = size, .size = size};
  machine_.fill({pool, gemm.a.values, 1});
  input_element_ = element;
  filled_bytes_ = bytes;
}

OperandSets Arena::operands_for(const Case& gemm) {
  const std::optional<Footprint> footprint = footprint_of(gemm);
  if (!footprint || footprint->input_bytes() > input_bytes_ || footprint->output_bytes() > output_bytes_) {
    throw OutOfMemory("too large for the free memory");
  }
  fill_inputs(gemm, footprint->input_bytes());

  const auto& [a, b, c, guarded_c, array_bytes, companion_bytes, sets] = *footprint;
  const std::size_t arrays_start = footprint->arrays_start();
  Buffers first{a, b, guarded_c, at(outputs_, slot_bytes(guarded_c))};
  first.a.buffer = at(inputs_, 0);
  first.b.buffer = at(inputs_, slot_bytes(a));
  first.c.buffer = at(outputs_, 0);
  std::size_t companions_end = arrays_start;
  const TakeMemory take = [&](std::size_t bytes) {
    return at(outputs_, std::exchange(companions_end, companions_end + slot_bytes(bytes)));
  };
  first.companions = allocate_companions(gemm, true, take);
  OperandSets operands{
      .sets = {},
      .first = {.groups = {first}, .pointer_arrays = at(outputs_, arrays_start + sets * array_bytes)}};
  if (gemm.device_scalars) {
    operands.first.alpha = upload_scalar(machine_, gemm.types, gemm.alpha, at(scalars_, 0));
    operands.first.beta = upload_scalar(machine_, gemm.types, gemm.beta, at(scalars_, scalar_slot_bytes));
  }
  const auto data_in = [](Matrix matrix, void* buffer) {
    matrix.buffer = buffer;
    return matrix.data();
  };
  for (int set = 0; set < sets; ++set) {
    const std::size_t start = set * (slot_bytes(a) + slot_bytes(b));
    Pointers matrices{data_in(a, at(inputs_, start)), data_in(b, at(inputs_, start + slot_bytes(a))),
                      data_in(c, at(outputs_, set * slot_bytes(c))), operands.first.alpha,
                      operands.first.beta};
    prepare_companions(machine_, allocate_companions(gemm, false, take), false, matrices);
    void* const arrays = at(outputs_, arrays_start + set * array_bytes);
    operands.sets.push_back(array_bytes == 0 ? matrices
                                             : upload_arrays(machine_, *footprint, matrices, arrays));
  }
  return operands;
}

}  // namespace tgblas::validation
