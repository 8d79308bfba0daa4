// Random calls over everything that a Case can say. Most are small, so that many fit in a minute.
#include <algorithm>
#include <iterator>

#include "validate/awkward_draw.hpp"
#include "validate/lt_draw.hpp"

namespace tgblas::validation {
namespace {

class Draw : Dice {
 public:
  Draw(std::uint64_t seed, Size size) : Dice(seed), size_(size), doublings_(size == Size::full ? 7 : 5) {}

  Case call() {
    if (one_in(8)) return AwkwardDraw(*this, size_).any();
    if (one_in(7)) return lt_call();
    const Types& types = types::served.at(below(types::served.size()));
    const std::vector<EntryPoint> entry_points = entry_points_for(types);
    const EntryPoint entry_point = entry_points.at(below(static_cast<int>(entry_points.size())));
    Case call = entry_point.form == Form::grouped ? groups(types, entry_point) : group(types, entry_point);
    call = call.through(entry_point);
    if (entry_point.form != Form::grouped) call.device_scalars = one_in(3);
    if (types.compute != Compute::tf32 && one_in(10)) call = call.pedantically();
    if (call.k() > long_k && one_in(2))
      call = call.with_workspace(256 * static_cast<std::size_t>(below(1024)));
    return call;
  }

 private:
  static constexpr int long_k = 256;

  Case lt_call() {
    const Types types = one_in(2) ? one_of({types::f16, types::bf16}) : among(types::all);
    const Epilogue epilogue = among(all_epilogues);
    const bool aligned = one_in(2);
    Case gemm = laid_out(shape(types, false), aligned);
    if (one_in(4)) gemm = gemm.batched(2 + below(3));
    // Both libraries refuse a bias gradient where C is empty.
    const bool lacks_gradient = epilogue.gradient != BiasGradient::none && gemm.m() * gemm.n() == 0;
    return drawn_lt_call(*this, gemm,
                         takes_epilogue(types, epilogue) && !lacks_gradient ? epilogue : Epilogue{});
  }

  // Evenly spread over the magnitudes, and often a multiple of 8.
  std::int64_t side() {
    const int low = 1 << below(one_in(20) ? doublings_ + 2 : doublings_);
    const int value = low + below(low);
    return one_in(3) ? (value + 7) / 8 * 8 : value;
  }

  Case shape(const Types& types, bool is_gemv) {
    std::array sides{side(), side(), side()};
    if (one_in(40)) sides[2] = long_k + below(1 << (doublings_ + 4));
    const std::array ops{one_of({'N', 'N', 'T', 'C'}), one_of({'N', 'N', 'T', 'C'})};
    if (is_gemv) return Case::gemv(types, ops[0], sides[1], sides[2]);
    if (one_in(50)) sides.at(below(3)) = 0;
    return {types, {ops.data(), ops.size()}, sides[0], sides[1], sides[2]};
  }

  std::array<int, 3> three_below(int limit) { return {below(limit), below(limit), below(limit)}; }

  // Half of the calls are aligned throughout, as the fastest kernels need.
  Case laid_out(Case gemm, bool aligned) {
    const int unit = aligned ? 16 : 1;
    const auto padding = three_below(3);
    const auto offsets = three_below(one_in(2) ? 1 : 5);
    if (aligned) gemm = gemm.aligned();
    gemm = gemm.with_padding(unit * padding[0], unit * padding[1], unit * padding[2])
               .with_offsets(unit * offsets[0], unit * offsets[1], offsets[2]);
    if (gemm.entry_point.routine != Routine::gemv) return gemm;
    const std::array increments{one_of({1, 1, 1, 2, 8, -1, -3}), one_of({1, 1, 1, 3, 8, -1, -2})};
    return gemm.with_increments(increments[0], increments[1]);
  }

  Case batch_of(Case gemm, bool aligned) {
    gemm = gemm.batched(one_in(30) ? below(1 << (doublings_ - 2)) : 1 + below(4));
    if (gemm.entry_point.routine != Routine::gemv && one_in(8)) return gemm.interleaved();
    const int unit = aligned ? 16 : 1;
    const auto gaps = three_below(3);
    gemm = gemm.with_gaps(unit * gaps[0], unit * gaps[1], unit * gaps[2]);
    const std::array signs{one_of({1, 1, 1, 1, 0, -1}), one_of({1, 1, 1, 1, 0, -1}),
                           one_of({1, 1, 1, 1, -1})};
    return gemm.with_strides(signs[0] * gemm.a.stride(), signs[1] * gemm.b.stride(),
                             signs[2] * gemm.c.stride());
  }

  // The RMS limit suits neither a handful of terms nor, with no cuBLAS to compare, a long sum.
  Case with_data(const Case& gemm) {
    if (gemm.k() >= 8 && gemm.k() <= 128 && one_in(3)) return one_in(2) ? gemm : with_any_scalars(gemm);
    const std::array scalars{one_of({1.0, 1.0, 1.0, 2.0, -1.0, 0.0}), one_of({0.0, 0.0, -0.0, 1.0, -2.0}),
                             one_of({0.0, 1.0, -2.0}), one_of({0.0, 0.0, -1.0})};
    const Case scaled =
        gemm.on_integers().scaled(scalars[0], scalars[1]).with_imaginary_scalars(scalars[2], scalars[3]);
    return scaled.alpha.is_zero() ? scaled.on_values({Pattern::poison}, {Pattern::poison}, scaled.c.values)
                                  : scaled;
  }

  Case group(const Types& types, EntryPoint entry_point) {
    const bool aligned = one_in(2);
    const Case gemm = laid_out(with_data(shape(types, entry_point.routine == Routine::gemv)), aligned);
    return entry_point.form == Form::single ? gemm : batch_of(gemm, aligned);
  }

  Case groups(const Types& types, EntryPoint entry_point) {
    std::vector<Case> groups;
    const int count = one_in(50) ? 30 + below(40) : 1 + below(3);
    std::generate_n(std::back_inserter(groups), count, [&] { return group(types, entry_point); });
    return Case::grouped(std::move(groups));
  }

  Size size_;
  int doublings_;
};

}  // namespace

std::vector<Case> soak_cases(std::uint64_t seed, std::size_t count, Size size) {
  std::vector<Case> cases;
  cases.reserve(count);
  for (std::size_t number = 0; number < count; ++number) {
    Case& call = cases.emplace_back(Draw(random_bits(seed, number), size).call());
    call.kind = "soak";
    call.label = std::to_string(number);
  }
  return cases;
}

}  // namespace tgblas::validation
