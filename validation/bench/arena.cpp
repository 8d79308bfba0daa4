#include "bench/arena.hpp"

#include <algorithm>

#include "bench/timing.hpp"
#include "support/errors.hpp"

namespace tgblas::validation {
namespace {

// The libraries load their kernels on first use, and need room for that.
constexpr double usable_share_of_memory = 0.9;

std::size_t slot_bytes(const Matrix& matrix) { return (matrix.buffer_bytes() + 255) / 256 * 256; }

struct Footprint {
  Matrix a;
  Matrix b;
  Matrix c;
  Matrix guarded_c;
  int sets = 0;

  std::size_t input_bytes() const { return sets * (slot_bytes(a) + slot_bytes(b)); }
  std::size_t output_bytes() const { return std::max(sets * slot_bytes(c), 2 * slot_bytes(guarded_c)); }
};

// Nothing for a case so large that its bytes could overflow.
std::optional<Footprint> footprint_of(const Case& gemm) {
  const std::int64_t largest_entry = std::max({gemm.a.stride(), gemm.b.stride(), gemm.c.stride()});
  if (largest_entry > (std::int64_t{1} << 48) / gemm.batch()) return std::nullopt;
  const Matrix a = lay_out(gemm.a, gemm.types.input, false);
  const Matrix b = lay_out(gemm.b, gemm.types.input, false);
  const Matrix c = lay_out(gemm.c, gemm.types.output, false);
  const auto set_bytes = static_cast<double>(a.buffer_bytes() + b.buffer_bytes() + c.buffer_bytes());
  return Footprint{a, b, c, lay_out(gemm.c, gemm.types.output, true), operand_sets_for(set_bytes)};
}

void* at(const Memory& pool, std::size_t offset) { return static_cast<std::byte*>(pool.get()) + offset; }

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
}

OperandSets Arena::operands_for(const Case& gemm) {
  const std::optional<Footprint> footprint = footprint_of(gemm);
  if (!footprint || footprint->input_bytes() > input_bytes_ || footprint->output_bytes() > output_bytes_) {
    throw OutOfMemory("too large for the free memory");
  }

  const Element element = gemm.types.input;
  if (input_element_ != element) {
    const auto size = static_cast<std::int64_t>(input_bytes_ / bytes_of(element));
    const Matrix pool{
        .buffer = inputs_.get(), .element = element, .rows = size, .columns = 1, .ld = size, .size = size};
    machine_.fill({pool, gemm.a.values, 1});
    input_element_ = element;
  }

  const auto& [a, b, c, guarded_c, sets] = *footprint;
  OperandSets operands{.sets = {}, .first = {a, b, guarded_c, at(outputs_, slot_bytes(guarded_c))}};
  operands.first.a.buffer = at(inputs_, 0);
  operands.first.b.buffer = at(inputs_, slot_bytes(a));
  operands.first.c.buffer = at(outputs_, 0);
  for (int set = 0; set < sets; ++set) {
    const std::size_t start = set * (slot_bytes(a) + slot_bytes(b));
    operands.sets.push_back(
        {at(inputs_, start), at(inputs_, start + slot_bytes(a)), at(outputs_, set * slot_bytes(c))});
  }
  return operands;
}

}  // namespace tgblas::validation
