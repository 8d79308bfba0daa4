#include "bench/random_cases.hpp"

#include <array>
#include <utility>

#include "support/dice.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// A larger draw is made again. Both are about a millisecond of an H100.
constexpr double most_16_bit_multiply_adds = 3e11;
constexpr std::int64_t most_bytes = std::int64_t{640} << 20;

// Built within braces, which fix the order of the draws.
struct Shape {
  const char* kind;
  Types types;
  const char* ops;
  int m;
  int n;
  int k;
  int batch = 1;

  std::int64_t bytes() const {
    const std::int64_t inputs = (std::int64_t{m} + n) * k * bytes_of(types.input);
    return (inputs + std::int64_t{m} * n * bytes_of(types.output)) * types.parts() * batch;
  }
};

Types half(Dice& dice) { return dice.one_of({types::bf16, types::f16}); }
const char* any_ops(Dice& dice) { return dice.one_of({"NN", "NT", "TN", "TT"}); }
const char* layer_ops(Dice& dice) { return dice.one_of({"TN", "NN", "NT"}); }  // forward and both gradients
int head_size(Dice& dice) { return dice.one_of({32, 64, 64, 64, 80, 96, 128, 128, 128, 256}); }

// The width of a layer.
int width(Dice& dice, int least, int most) {
  return dice.multiple_of(dice.one_of({64, 128, 256}), least, most);
}

// Odd more often than not, and never a multiple of 8.
int ragged(Dice& dice, int least, int most) {
  const int eights = dice.spread(least, most) / 8;
  return 8 * eights + dice.between(1, 7);
}

Shape short_side_either_way(Dice& dice, Shape shape) {
  if (dice.one_in(4)) std::swap(shape.m, shape.n);
  return shape;
}

// Scores are the keys times the queries, and the next product takes the values by those scores.
Shape attention(Dice& dice, int keys, int queries) {
  const int head = head_size(dice);
  const int heads = dice.multiple_of(4, 16, 1024);
  if (dice.one_in(2)) return {"scores", half(dice), "TN", keys, queries, head, heads};
  return {"values", half(dice), dice.one_of({"NN", "NN", "NT"}), head, queries, keys, heads};
}

Shape large(Dice& dice) {
  return {"large",
          half(dice),
          any_ops(dice),
          width(dice, 2048, 28672),
          width(dice, 2048, 8192),
          width(dice, 2048, 28672)};
}

Shape medium(Dice& dice) {
  if (dice.one_in(3)) {
    const int side = dice.multiple_of(8, 128, 3000);
    return {"square", half(dice), any_ops(dice), side, side, side};
  }
  if (dice.one_in(3))
    return {"prefill",
            half(dice),
            "TN",
            width(dice, 2048, 28672),
            dice.multiple_of(8, 136, 1024),
            width(dice, 2048, 14336)};
  return {"layer",
          half(dice),
          layer_ops(dice),
          width(dice, 512, 4096),
          width(dice, 512, 4096),
          width(dice, 512, 4096)};
}

Shape decode(Dice& dice) {
  const int tokens = dice.one_in(2) ? 1 << dice.below(8) : dice.spread(1, 128);
  const char* ops = dice.one_in(3) ? any_ops(dice) : "TN";
  const int outputs = dice.one_in(12) ? width(dice, 32000, 152064) : width(dice, 256, 28672);
  return short_side_either_way(dice, {"decode", half(dice), ops, outputs, tokens, width(dice, 768, 16384)});
}

Shape vocabulary(Dice& dice) {
  const int words = ragged(dice, 8000, 130000);
  const int hidden = width(dice, 512, 2048);
  const int tokens = dice.one_in(6) ? dice.spread(1, 128) : width(dice, 512, 8192);
  if (tokens <= 128 || dice.one_in(3)) return {"head-fwd", half(dice), "TN", words, tokens, hidden};
  if (dice.one_in(2)) return {"head-dgrad", half(dice), "NN", hidden, tokens, words};
  return {"head-wgrad", half(dice), "NT", hidden, words, tokens};
}

Shape unaligned(Dice& dice) {
  const int kind = dice.below(7);
  if (kind < 3) return vocabulary(dice);
  if (kind == 3) {
    const int side = ragged(dice, 500, 5000);
    return {"square", half(dice), any_ops(dice), side, side, side};
  }
  if (kind == 4)
    return {"ragged",
            half(dice),
            any_ops(dice),
            ragged(dice, 500, 8000),
            ragged(dice, 500, 8000),
            ragged(dice, 500, 8000)};
  const int tokens = ragged(dice, 48, 1600);
  return attention(dice, tokens, tokens);
}

Shape tiny(Dice& dice) {
  const Types types = dice.one_in(2) ? dice.one_of({types::f16, types::bf16, types::f32, types::f64})
                                     : dice.among(types::served);
  // cuBLAS takes int8 only in fours.
  const auto side = [&] { return types.input == Element::i8 ? 4 * dice.between(1, 8) : dice.between(2, 32); };
  Shape shape{"tiny", types, any_ops(dice), side(), side(), side()};
  if (dice.one_in(2)) shape.n = shape.k = shape.m;
  const std::int64_t entries = dice.spread(16 << 20, 128 << 20) / shape.bytes();
  shape.batch = static_cast<int>(std::min<std::int64_t>(entries, 250000));
  return shape;
}

Shape batched(Dice& dice) {
  if (dice.one_in(2)) return tiny(dice);
  if (dice.one_in(6)) {
    return {"experts",
            half(dice),
            "TN",
            width(dice, 512, 4096),
            dice.multiple_of(8, 16, 256),
            width(dice, 512, 4096),
            8 << dice.below(5)};
  }
  if (dice.one_in(3)) {
    const int cached = width(dice, 512, 16384);
    return attention(dice, cached, 1 << dice.below(5));
  }
  const int tokens = dice.multiple_of(32, 64, 2048);
  return attention(dice, tokens, tokens);
}

Shape narrow(Dice& dice) {
  const Types types = dice.one_in(3) ? dice.one_of({types::f32, types::f32, types::f64}) : half(dice);
  const bool is_wide = bytes_of(types.input) > 2;
  const int rank = dice.multiple_of(8, 8, is_wide ? 32 : 128);
  const int length = dice.multiple_of(1024, 1 << 16, 1 << 21);
  switch (dice.below(is_wide ? 2 : 5)) {
    case 0:
      return {"gram", types, dice.one_of({"TN", "NT"}), is_wide ? rank : 2 * rank, is_wide ? rank : 2 * rank,
              length};
    case 1: {
      const int inputs = is_wide ? dice.spread(2, 32) : dice.multiple_of(8, 16, 128);
      const int outputs = dice.one_in(2) ? inputs : rank;
      return short_side_either_way(dice, {"thin", types, dice.one_of({"NN", "TN"}), outputs, length, inputs});
    }
    case 2:
      return {"low-rank-fwd", types, "TN", rank, width(dice, 2048, 32768), width(dice, 1024, 8192)};
    case 3:
      return {"low-rank-wgrad", types, "NT", width(dice, 1024, 8192), rank, width(dice, 2048, 32768)};
    default:
      return {"short-k", types, any_ops(dice), width(dice, 2048, 16384), width(dice, 2048, 16384), rank};
  }
}

template <const Types& types>
Shape of_type(Dice& dice) {
  const char* ops = types.input == Element::i8 ? dice.one_of({"TN", "TN", "NN"}) : any_ops(dice);
  if (!types.complex && dice.one_in(5))
    return {"decode", types, "TN", width(dice, 1024, 16384), dice.spread(1, 128), width(dice, 1024, 8192)};
  return {"layer", types, ops, width(dice, 512, 8192), width(dice, 512, 8192), width(dice, 512, 8192)};
}

Shape complex(Dice& dice) { return dice.one_in(2) ? of_type<types::c32>(dice) : of_type<types::c64>(dice); }

// Log-uniform sides.
template <int unit>
Shape broad(Dice& dice) {
  const auto side = [&] { return dice.multiple_of(unit, unit, 16384); };
  return {"shape", half(dice), any_ops(dice), side(), side(), side()};
}

struct Suite {
  const char* name;
  Shape (*draw)(Dice&);
  double slowness = 1;  // cuBLAS's time for a multiply-add, over that on aligned 16-bit operands
  bool pointer_arrays = false;
};

constexpr std::array suites{
    Suite{"large", large},
    Suite{"medium", medium},
    Suite{"decode", decode},
    Suite{"unaligned", unaligned, 4},
    Suite{"batched", batched},
    Suite{"pointers", batched, 1, true},
    Suite{"narrow", narrow},
    Suite{"f32", of_type<types::f32>, 12},
    Suite{"tf32", of_type<types::tf32>, 2},
    Suite{"f64", of_type<types::f64>, 12},
    Suite{"i8", of_type<types::i8>, 4},
    Suite{"complex", complex, 12},
    Suite{"f32emu", of_type<types::f32emu>, 12},
    Suite{"aligned", broad<8>, 2},
    Suite{"any-size", broad<1>, 4},
};

BenchCase draw_case(const Suite& suite, std::uint64_t seed, std::size_t number) {
  std::uint64_t own_seed = random_bits(seed, number);
  for (const char letter : std::string_view(suite.name)) own_seed = random_bits(own_seed, letter);
  Dice dice(own_seed);
  while (true) {
    const Shape shape = suite.draw(dice);
    const Case gemm = as_benchmarked({shape.types, shape.ops, shape.m, shape.n, shape.k}, shape.batch,
                                     suite.pointer_arrays);
    if (gemm.multiply_adds() * suite.slowness > most_16_bit_multiply_adds || shape.bytes() > most_bytes)
      continue;
    return {suite.name, concat(shape.kind, '-', seed, '-', number), gemm};
  }
}

}  // namespace

std::vector<BenchCase> random_cases(std::uint64_t seed, std::size_t count) {
  std::vector<BenchCase> cases;
  for (const Suite& suite : suites) {
    for (std::size_t number = 0; number < count; ++number) cases.push_back(draw_case(suite, seed, number));
  }
  return cases;
}

}  // namespace tgblas::validation
