#include "select/repack_plans.hpp"

#include <algorithm>
#include <cmath>

#include "core/alignment.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/cost_model.hpp"
#include "select/emulation_plans.hpp"

namespace tgblas {
namespace {

constexpr double shortest_gemm_cycles = 2000;
constexpr std::int64_t l2_bytes = 50 << 20;  // of sm_90

bool is_aligned(const Problem& problem, const Operand& operand) {
  const int bytes = size_of(problem.input);
  return tma_can_address(operand.data, operand.ld * bytes,
                         problem.batch > 1 ? operand.entries.stride * bytes : 0);
}

// Only the device can see what pointer arrays hold.
bool can_copy(const Problem& problem) {
  return !problem.pointer_arrays && problem.k > 0 && problem.a.ld > 0 && problem.b.ld > 0 &&
         problem.a.interleave == Interleave::none && problem.b.interleave == Interleave::none;
}

// Only kernels with tensor cores or TMA insist on alignment.
bool gains_from_alignment(const Problem& problem, const DeviceFacts& device) {
  const bool is_simt =
      problem.input == DataType::c32 || (problem.input == DataType::f32 && problem.compute != Compute::tf32);
  return is_simt ? device.arch == 90 : !is_complex(problem.input);
}

// For tf32 and int8, wgmma needs one crosswise operand.
bool gains_from_transposing(const Problem& problem) {
  return (problem.compute == Compute::tf32 || problem.compute == Compute::i32) &&
         size_of(problem.input) != 2 && problem.a.major == Major::congruous &&
         problem.b.major == Major::congruous && !problem.batch_invariant;
}

// The size of equal parts, in whole granules, that are at most `most` long. 0 if there is none.
std::int64_t even_part(std::int64_t length, std::int64_t most, std::int64_t granule) {
  if (length <= most) return length;
  if (most < granule) return 0;
  const std::int64_t granules = ceil_div(length, granule);
  return ceil_div(granules, ceil_div(granules, most / granule)) * granule;
}

// One of C's two sides, to be cut.
struct Side {
  std::int64_t rows;
  double bytes;                // of its operand's copy
  std::int64_t tile_rows;      // of the tile that a large slice is likely to get
  std::int64_t tiles_abreast;  // along the other side
};

// Slices start at multiples of 64, so what is aligned in the first is aligned in all.
std::int64_t rows_that_fit(const Side& side, double budget, std::int64_t sm_count) {
  if (side.bytes <= budget) return side.rows;
  const auto most = static_cast<std::int64_t>(budget / side.bytes * static_cast<double>(side.rows));
  // A part-filled last wave would be paid for in every slice.
  const std::int64_t waves = most / side.tile_rows * side.tiles_abreast / sm_count;
  if (waves > 0) return std::max<std::int64_t>(1, waves * sm_count / side.tiles_abreast) * side.tile_rows;
  return even_part(side.rows, most, most >= side.tile_rows ? side.tile_rows : 64);
}

// Sets the size of a slice, to 0 if none fits. Sizes are doubles here, since a product of three may overflow.
void cut_into_slices(Repack& repack, const Problem& problem, double scratch, int sm_count) {
  const PackedOperand packed_a(problem, problem.a, problem.m, repack.packing_a);
  const PackedOperand packed_b(problem, problem.b, problem.n, repack.packing_b);
  const auto entry_bytes = [](const PackedOperand& packed) {
    return static_cast<double>(packed.pitch_bytes) * static_cast<double>(packed.lines);
  };
  const double a = repack.a ? entry_bytes(packed_a) : 0;
  const double b = repack.b ? entry_bytes(packed_b) : 0;
  const double per_entry = (packed_a.entries > 1 ? a : 0) + (packed_b.entries > 1 ? b : 0);
  const double shared = a + b - per_entry;
  repack.m = problem.m;
  repack.n = problem.n;
  repack.k = problem.k;
  repack.batch = problem.batch;
  if (shared + per_entry * static_cast<double>(problem.batch) <= scratch) return;

  // A slice has fewer tiles than the whole, so it is more likely to want room for splitting K.
  const double budget = scratch * 7 / 8;
  if (a + b <= budget) {
    repack.batch = even_part(problem.batch, static_cast<std::int64_t>((budget - shared) / per_entry), 1);
    return;
  }
  // If both are cut, A is copied again for each slice of B. So the smaller stays whole if it can.
  const double for_smaller = std::min(a, b) <= budget * 3 / 4 ? std::min(a, b) : budget / 2;
  const double for_a = a <= b ? for_smaller : budget - for_smaller;
  const double for_b = a <= b ? budget - for_smaller : for_smaller;
  repack.batch = 1;
  constexpr std::int64_t tile_m = 128;
  const std::int64_t tile_n = repack.packing_b == Packing::parts ? 128 : 256;
  repack.m = rows_that_fit({problem.m, a, tile_m, ceil_div(problem.n, tile_n)}, for_a, sm_count);
  repack.n = rows_that_fit({problem.n, b, tile_n, ceil_div(repack.m, tile_m)}, for_b, sm_count);
}

// The other way to cut floats in parts: C stays whole, so nothing is copied twice. Gives the depth of a
// slice, or 0.
std::int64_t depth_that_fits(const Problem& problem, double scratch) {
  constexpr std::int64_t granule = 2 * parts_run;  // Their lines need no padding.
  const auto rows = [&](const Operand& operand, std::int64_t count) {
    return static_cast<double>(count) * static_cast<double>(operand.entries.stride == 0 ? 1 : problem.batch);
  };
  const double granule_bytes =
      (rows(problem.a, problem.m) + rows(problem.b, problem.n)) * parts_line_bytes(granule);
  return even_part(problem.k, static_cast<std::int64_t>(scratch * 7 / 8 / granule_bytes) * granule, granule);
}

// A smaller slice at an edge counts for its share of a whole one, but for a whole launch.
double total_cycles(const Repack& repack, const Problem& problem, const DeviceFacts& device,
                    double slice_cycles, const RepackCosts& costs) {
  const bool spills = repack.bytes() > l2_bytes;
  const double rate =
      (spills ? costs.spilled_bytes_per_cycle : costs.copied_bytes_per_cycle) * dram_speed(device);
  const double along_m = static_cast<double>(problem.m) / static_cast<double>(repack.m);
  const double along_n = static_cast<double>(problem.n) / static_cast<double>(repack.n);
  const double along_batch = static_cast<double>(problem.batch) / static_cast<double>(repack.batch);
  const double along_k = static_cast<double>(problem.k) / static_cast<double>(repack.k);
  const double copies_of_a = along_m > 1 ? along_m * std::ceil(along_n) : 1;
  const double bytes =
      copies_of_a * static_cast<double>(repack.a_bytes) + along_n * static_cast<double>(repack.b_bytes);
  const int launches = repack.a && repack.b && repack.packing_a != repack.packing_b ? 2 : 1;
  // Each later slice along K reads C.
  const double c_bytes = static_cast<double>(problem.m) * static_cast<double>(problem.n) *
                         static_cast<double>(problem.batch) * size_of(problem.output);
  return std::ceil(along_m) * std::ceil(along_n) * std::ceil(along_k) * std::ceil(along_batch) * launches *
             costs.launch +
         along_k * along_batch * (along_m * along_n * slice_cycles + bytes / rate) +
         (std::ceil(along_k) - 1) * c_bytes / (2 * rate);
}

// Stands for the scratch, whose address is not known yet. Only its alignment matters.
const void* any_scratch() {
  constexpr std::uintptr_t address = 1024;
  return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

std::optional<Plan> choose_for_copies(const Problem& slice, const Repack& repack, const DeviceFacts& device,
                                      const Preferences& preferences) {
  return repack.packing_a == Packing::parts ? choose_emulating(slice, device, preferences)
                                            : choose_in_place(slice, device, preferences);
}

// The plan that makes these copies, in slices of this size.
std::optional<Plan> plan_with(Repack repack, const Problem& problem, const DeviceFacts& device,
                              const Preferences& preferences, double cycles_to_beat) {
  if (repack.m == 0 || repack.n == 0 || repack.k == 0 || repack.batch == 0) return {};
  // Each takes two launches. Only a forced kernel, which has no rival, gets this far with more.
  constexpr double most_slices = 4096;
  const auto parts = [](std::int64_t whole, std::int64_t part) {
    return static_cast<double>(ceil_div(whole, part));
  };
  if (parts(problem.m, repack.m) * parts(problem.n, repack.n) * parts(problem.k, repack.k) *
          parts(problem.batch, repack.batch) >
      most_slices)
    return {};
  const Problem slice = slice_of(layer_of_slices(problem, repack, 0), repack, 0, 0, 0);
  repack.a_bytes = repack.a ? PackedOperand(slice, slice.a, slice.m, repack.packing_a).bytes() : 0;
  repack.b_bytes = repack.b ? PackedOperand(slice, slice.b, slice.n, repack.packing_b).bytes() : 0;

  const RepackCosts& costs = costs_of(preferences).repack;
  Preferences inner = preferences;
  inner.workspace_bytes -= repack.bytes();
  if (inner.workspace_bytes < 0 ||
      total_cycles(repack, problem, device, shortest_gemm_cycles, costs) > cycles_to_beat)
    return {};
  std::optional<Plan> plan = choose_for_copies(repacked(slice, repack, any_scratch()), repack, device, inner);
  if (!plan || !plan->kernel->config.needs_alignment) return {};
  const bool turns = repack.packing_a != Packing::aligned || repack.packing_b != Packing::aligned;
  if (turns && plan->kernel->config.family != Family::hopper) return {};
  plan->repack = repack;
  plan->cycles = total_cycles(repack, problem, device, plan->cycles, costs);
  return plan;
}

}  // namespace

std::optional<Plan> choose_repacking(const Problem& problem, const DeviceFacts& device,
                                     const Preferences& preferences, double cycles_to_beat) {
  if (preferences.workspace_bytes == 0 || !can_copy(problem)) return {};
  const auto scratch = static_cast<double>(std::min(preferences.workspace_bytes, largest_copy_bytes));
  std::optional<Plan> best;
  const auto consider = [&](const Repack& repack) {
    const std::optional<Plan> plan = plan_with(repack, problem, device, preferences, cycles_to_beat);
    if (plan && (!best || std::pair{plan->drifts, plan->cycles} < std::pair{best->drifts, best->cycles}))
      best = plan;
  };
  const auto sliced = [&](Repack repack) {
    cut_into_slices(repack, problem, scratch,
                    preferences.sm_count_target > 0 ? preferences.sm_count_target : device.sm_count);
    return repack;
  };

  Repack repack{.a = !is_aligned(problem, problem.a),
                .b = !is_aligned(problem, problem.b),
                .sm_count_target = preferences.sm_count_target,
                .kernel = preferences.kernel};
  if (repack.copies() && gains_from_alignment(problem, device)) consider(sliced(repack));
  if (device.arch != 90 || std::max({problem.m, problem.n, problem.k}) > longest_turned_side) return best;

  if (gains_from_transposing(problem)) {
    Repack turning_a = repack;
    turning_a.a = true;
    turning_a.packing_a = Packing::crosswise;
    consider(sliced(turning_a));
    repack.b = true;
    repack.packing_b = Packing::crosswise;
    consider(sliced(repack));
  } else if (may_cut_into_parts(problem, preferences)) {
    repack.a = repack.b = true;
    repack.packing_a = repack.packing_b = Packing::parts;
    consider(sliced(repack));
    repack.m = problem.m;
    repack.n = problem.n;
    repack.k = depth_that_fits(problem, scratch);
    repack.batch = problem.batch;
    if (repack.k < problem.k && can_slice_along_k(problem)) consider(repack);
  }
  return best;
}

std::optional<Plan> plan_for_slice(const Plan& plan, const Problem& slice, const DeviceFacts& device) {
  const Repack& repack = plan.repack;
  if (slice.m == repack.m && slice.n == repack.n && slice.k == repack.k && slice.batch == repack.batch &&
      (repack.packing_a == Packing::parts || accepts(*plan.kernel, slice))) {
    return Plan{.kernel = plan.kernel, .schedule = plan.schedule};
  }
  return choose_for_copies(slice, repack, device,
                           {.sm_count_target = repack.sm_count_target,
                            .workspace_bytes = scratch_bytes(plan, slice) - repack.bytes(),
                            .kernel = repack.kernel});
}

std::int64_t scratch_bytes(const Plan& plan, const Problem& problem) {
  if (plan.schedule.splits == 1) return plan.repack.bytes();
  Problem slice = problem;
  if (plan.repack.copies()) {
    slice.m = plan.repack.m;
    slice.n = plan.repack.n;
  }
  return plan.repack.bytes() + plan.schedule.splits * PartialSums(slice).bytes();
}

}  // namespace tgblas
