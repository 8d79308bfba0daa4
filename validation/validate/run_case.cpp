#include "validate/run_case.hpp"

#include <vector>

#include "check/statuses.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// Some tens of milliseconds on a GPU.
constexpr double reference_budget = 0x1p32;

Operands make_operands(Machine& machine, CaseMemory& memory, const Case& gemm, bool bare_inputs,
                       bool second_output) {
  const TakeMemory take = [&](std::size_t bytes) {
    return gemm.ends_at_fences ? memory.take_at_fence(bytes) : memory.take(bytes);
  };
  const auto allocated = [&](Matrix matrix) {
    matrix.buffer = take(matrix.buffer_bytes());
    return matrix;
  };
  std::uint64_t seed = 0;
  const auto input = [&](const Operand& operand) {
    // The contract allows a null pointer for an input with no elements, but speaks of no batch.
    const bool empty = operand.rows == 0 || operand.columns == 0 || operand.entries == 0;
    if (empty && gemm.entry_point.form == Form::single) return lay_out(operand, gemm.types.input, false);
    const Matrix matrix =
        allocated(lay_out(operand, gemm.types.input, empty || !(bare_inputs || gemm.ends_at_fences)));
    machine.fill({matrix, operand.values, ++seed});
    return matrix;
  };
  const auto on_device = [&](Complex scalar) {
    return upload_scalar(machine, gemm.types, scalar,
                         memory.take(bytes_of(gemm.types.sum) * gemm.types.parts()));
  };

  Operands operands;
  for (const Case& group : gemm.groups()) {
    Buffers buffers{.a = input(group.a),
                    .b = input(group.b),
                    .c = allocated(lay_out(group.c, gemm.types.output, !gemm.ends_at_fences))};
    if (second_output) buffers.second_c = memory.take(buffers.c.buffer_bytes());
    buffers.companions = allocate_companions(group, second_output, take);
    operands.groups.push_back(buffers);
  }
  if (gemm.device_scalars) {
    operands.alpha = on_device(gemm.alpha);
    operands.beta = on_device(gemm.beta);
  }
  if (gemm.entry_point.takes_arrays()) operands.pointer_arrays = memory.take(pointer_array_bytes(gemm));
  return operands;
}

// While it lives, the handle's workspace lies between two guards. It starts full of NaN.
class GuardedWorkspace {
 public:
  GuardedWorkspace(Machine& machine, CaseMemory& memory, const Blas& blas, std::size_t bytes)
      : machine_(machine), blas_(blas), bytes_(bytes) {
    const std::size_t total = guard_bytes + bytes + guard_bytes;
    start_ = static_cast<std::byte*>(memory.take(total));
    const auto words = static_cast<std::int64_t>(bytes / 4);
    machine.fill({{.buffer = start_ + guard_bytes, .element = Element::f32, .size = words}, {}});
    machine.fill(guard_at(0));
    machine.fill(guard_at(guard_bytes + bytes));
    blas.use_workspace(start_ + guard_bytes, bytes);
  }
  GuardedWorkspace(const GuardedWorkspace&) = delete;
  GuardedWorkspace& operator=(const GuardedWorkspace&) = delete;

  // This fails only once the context is lost, which the case reports.
  ~GuardedWorkspace() {
    try {
      blas_.use_own_workspace();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  void require_guards_unchanged() const {
    for (const std::size_t offset : {std::size_t{0}, guard_bytes + bytes_}) {
      Inspection inspection;
      inspection.c = guard_at(offset);
      const std::int64_t changed = machine_.inspect(inspection).padding_changed.count;
      if (changed == 0) continue;
      throw CaseFailure(
          concat(count_of(changed, "byte"), " changed ", offset == 0 ? "before" : "after", " the workspace"));
    }
  }

 private:
  static constexpr std::size_t guard_bytes = 1 << 16;

  // A matrix without rows, whose buffer is all padding.
  Contents guard_at(std::size_t offset) const {
    return {{.buffer = start_ + offset, .element = Element::i8, .size = guard_bytes}, {}};
  }

  Machine& machine_;
  const Blas& blas_;
  std::size_t bytes_;
  std::byte* start_ = nullptr;
};

}  // namespace

Passed run_case(Machine& machine, const Libraries& libraries, const Case& gemm, bool bare_inputs,
                CaseMemory& memory) {
  memory.release_all();
  if (gemm.bytes() > most_case_bytes) throw OutOfMemory("too large for any memory");
  const bool second_output = (libraries.has_cublas() && gemm.is_safe_for_cublas()) ||
                             gemm.repeat != Repeat::no || gemm.cuts != Cuts::none;
  const Operands operands = make_operands(machine, memory, gemm, bare_inputs, second_output);
  if (!gemm.edge.empty()) return check_status(machine, libraries, gemm, operands);
  if (!gemm.workspace_bytes) return check(machine, libraries, gemm, operands, reference_budget);

  const GuardedWorkspace workspace(machine, memory, libraries.tgblas_for(gemm), *gemm.workspace_bytes);
  Passed passed = check(machine, libraries, gemm, operands, reference_budget);
  workspace.require_guards_unchanged();
  return passed;
}

}  // namespace tgblas::validation
