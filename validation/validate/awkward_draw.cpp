#include "validate/awkward_draw.hpp"

#include <algorithm>

namespace tgblas::validation {
namespace {

using Sides = std::array<int, 3>;  // braces fix the order of the draws

Case shape(const Types& types, const char* ops, Sides sides) {
  return {types, ops, sides[0], sides[1], sides[2]};
}

// Past this, sums of on_integers() could round in f16, or those of int8 in f32.
int longest_exact_k(const Types& types) {
  return types.sum == Element::f16 || (types.input == Element::i8 && types.sum == Element::f32) ? 16384
                                                                                                : 100000;
}

}  // namespace

int AwkwardDraw::side(int least, int most, int most_if_small) {
  return full_ ? dice_.spread(least, most)
               : dice_.between(std::min(least, most_if_small / 2 + 1), most_if_small);
}

// Half of the time the other two operands stay aligned, which leaves the choice of kernel to this one.
Case AwkwardDraw::shifted(Case gemm, Misalignment how) {
  gemm = gemm.aligned();
  const bool all = dice_.one_in(2);
  const std::array operands{&gemm.a, &gemm.b, &gemm.c};
  for (int i = 0; i < 3; ++i) {
    if (i != how.operand && !all) continue;
    const int unit = elements_in_16_bytes(gemm.types, i);
    Operand& operand = *operands.at(i);
    operand.offset = i == how.operand ? how.address : dice_.below(unit);
    operand.ld += i == how.operand ? how.ld : dice_.below(unit);
    // The least leading dimension with this residue leaves some cases with no padding at all.
    operand.ld -= (operand.ld - operand.rows) / unit * unit;
  }
  return gemm;
}

Case AwkwardDraw::usually_aligned(const Case& gemm) {
  if (!dice_.one_in(3)) return gemm.aligned();
  if (dice_.one_in(2)) return gemm;
  return shifted(gemm, {dice_.below(3), dice_.below(8), dice_.below(8)});
}

Case AwkwardDraw::sometimes_batched(const Case& gemm) {
  if (!dice_.one_in(4)) return gemm;
  Case batch = gemm.batched(full_ ? dice_.between(2, 5) : 2, dice_.one_in(3) ? Form::arrays : Form::strided);
  if (dice_.one_in(2)) return batch;
  const Sides gaps{dice_.below(8), dice_.below(8), dice_.below(8)};
  return batch.with_gaps(gaps[0], gaps[1], gaps[2]);
}

Case AwkwardDraw::spaced(const Case& batch, Spacing spacing) {
  const Sides few{dice_.below(4), dice_.below(4), dice_.between(1, 3)};
  const Case padded = batch.with_padding(few[2], few[0], few[1]).with_gaps(few[1], few[2], few[0]);
  const auto signed_strides = [&](Sides signs) {
    const Case base = dice_.one_in(2) ? batch : padded;
    return base.with_strides(signs[0] * base.a.stride(), signs[1] * base.b.stride(),
                             signs[2] * base.c.stride());
  };
  switch (spacing) {
    case Spacing::packed:
      return batch;
    case Spacing::padded:
      return dice_.one_in(2) ? padded : batch.aligned();
    case Spacing::misaligned:
      return batch.with_offsets(2 * few[0] + 1, few[1], few[2]);
    case Spacing::broadcast:
      return signed_strides(dice_.one_of<Sides>({{0, 1, 1}, {1, 0, 1}, {0, 0, 1}}));
    case Spacing::backwards:
      return signed_strides(dice_.one_of<Sides>({{-1, 1, 1}, {1, -1, 1}, {1, 1, -1}, {-1, -1, -1}}));
    case Spacing::interleaved:
      return batch.interleaved();
    default: {
      // With an odd stride the entries take every alignment in turn.
      const auto stride = [&](const Operand& operand) {
        return spacing == Spacing::arrays ? (operand.stride() + 15) / 16 * 16 : operand.stride() | 1;
      };
      return batch.batched(batch.batch(), Form::arrays)
          .with_strides(stride(batch.a), stride(batch.b), stride(batch.c));
    }
  }
}

// The RMS limit suits neither a handful of terms nor, with no cuBLAS to compare, a long sum whose
// drift a 16-bit output does not hide.
Case AwkwardDraw::with_data(const Case& gemm) {
  const bool rounds_at_the_end = bytes_of(gemm.types.output) == 2 && gemm.types.sum == Element::f32;
  if (gemm.k() >= 8 && (gemm.k() <= 128 || rounds_at_the_end) && dice_.one_in(5))
    return with_any_scalars(gemm);
  if (dice_.one_in(2)) return gemm.on_integers();
  const Sides scalars{dice_.one_of({1, 2, -1}), dice_.one_of({1, -1, -2, 0}), dice_.below(2)};
  return gemm.on_integers().scaled(scalars[0], scalars[1]).with_imaginary_scalars(-scalars[2], scalars[2]);
}

Case AwkwardDraw::in_any_setting(Case gemm) {
  gemm = with_data(gemm);
  gemm.device_scalars = dice_.one_in(4);
  if (dice_.one_in(3)) gemm = gemm.with_workspace(dice_.one_of({0, 0, 1 << 14, 1 << 20}));
  if (dice_.one_in(3)) return gemm.fenced();
  return full_ && dice_.one_in(8) ? gemm.repeated(dice_.one_of({Repeat::directly, Repeat::graph_first}))
                                  : gemm;
}

Case AwkwardDraw::misaligned(const Types& types, const char* ops, Misalignment how) {
  const Case gemm = shape(types, ops, {side(129, 800, 140), side(129, 800, 80), side(40, 600, 80)});
  return in_any_setting(sometimes_batched(shifted(gemm, how)));
}

Case AwkwardDraw::large_misaligned(const Types& types, const char* ops, Misalignment how) {
  const Case gemm =
      shape(types, ops, {dice_.spread(1500, 4200), dice_.spread(1500, 4200), dice_.spread(700, 2100)});
  return in_any_setting(shifted(gemm, how));
}

Case AwkwardDraw::skinny(const Types& types, const char* ops, int short_side, bool short_m) {
  Sides sides{side(129, 6000, 128), short_side, side(64, 8192, short_side > 64 ? 400 : 900)};
  if (short_m) std::swap(sides[0], sides[1]);
  return in_any_setting(sometimes_batched(usually_aligned(shape(types, ops, sides))));
}

Case AwkwardDraw::long_k(const Types& types, const char* ops) {
  const Case gemm =
      shape(types, ops, {side(4, 260, 40), side(4, 260, 40), side(8192, longest_exact_k(types), 2000)});
  return in_any_setting(usually_aligned(gemm));
}

Case AwkwardDraw::short_k(const Types& types, const char* ops) {
  return in_any_setting(
      usually_aligned(shape(types, ops, {side(500, 4000, 190), side(500, 4000, 190), side(1, 128, 24)})));
}

Case AwkwardDraw::thin(const Types& types, const char* ops) {
  Sides sides{side(10000, 200000, 1500), side(1, 64, 12), side(1, 64, 12)};
  if (dice_.one_in(2)) std::swap(sides[0], sides[1]);
  const Case gemm = shape(types, ops, sides);
  return in_any_setting(dice_.one_in(2) ? gemm : usually_aligned(gemm));
}

Case AwkwardDraw::tiny(const Types& types, const char* ops, Spacing spacing) {
  const int most = dice_.one_of({4, 16, 32, full_ ? 72 : 32});
  Sides sides{dice_.between(1, most), dice_.between(1, most), dice_.between(1, most)};
  if (dice_.one_in(3)) sides.fill(4 << dice_.below(4));
  return in_any_setting(spaced(shape(types, ops, sides).batched(side(100, 5000, 30)), spacing));
}

Case AwkwardDraw::any() {
  const Types types = dice_.one_in(2) ? dice_.one_of({types::f16, types::bf16}) : dice_.among(types::served);
  const char* ops = dice_.among(CaseList::complex_ops);
  switch (dice_.below(16)) {
    case 0:
      return long_k(types, ops);
    case 1:
      return short_k(types, ops);
    case 2:
      return thin(types, ops);
    default:
      break;
  }
  if (dice_.one_in(3)) return misaligned(types, ops, {dice_.below(3), dice_.below(8), dice_.below(8)});
  if (dice_.one_in(2)) return tiny(types, ops, static_cast<Spacing>(dice_.below(spacings)));
  const int short_side = dice_.spread(1, 128);
  return skinny(types, ops, short_side, dice_.one_in(2));
}

}  // namespace tgblas::validation
