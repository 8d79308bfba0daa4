// Calls of cuBLASLt that force a row of the kernel table.
#include <numeric>

#include "validate/lt_draw.hpp"
#include "validate/tile_edges.hpp"

namespace tgblas::validation {
namespace {

// The tiled hopper rows for 16 bits leave these calls to others.
bool is_elaborate(const LtOptions& lt) {
  return lt.per_row_alpha || lt.epilogue.has_aux || is_gelu(lt.epilogue.activation);
}

// A fusing row has one alpha, reaches its matrices only by TMA, and reads only one besides A and B.
bool suits_fusing_row(const Case& call) {
  const LtOptions& lt = call.lt;
  const bool may_read_source = call.device_scalars || !call.beta.is_zero();
  // The heuristic is told that D is no better aligned than the bias.
  if (lt.per_row_alpha || (lt.bias_offset != 0 && !lt.null_algo)) return false;
  return is_elaborate(lt) && lt.source_padding % 8 == 0 && lt.source_offset == 0 && !lt.source_is_column &&
         (lt.epilogue.activation != Activation::gelu_backward || !may_read_source);
}

bool suits(const Edges& edges, const Case& call) {
  if (is_fusing(edges.row)) return suits_fusing_row(call);
  const std::string family = family_of(edges.row.name);
  if ((family == "hopper" || family == "hopper_turned") && edges.element_bytes() == 2)
    return !is_elaborate(call.lt);
  return !(is_skinny(edges.row) || is_small(edges.row)) || !call.lt.epilogue.has_mask();
}

Case fusing_shape(const Edges& edges, int turn) {
  const std::array shapes{edges.past(), edges.deep(), edges.several(), edges.many()};
  const Case& near = shapes.at(turn % shapes.size());
  const Case gemm = edges.shape((near.m() + 15) / 16 * 16, near.n(), near.k());
  return turn % 3 == 2 && turn % 4 != 3 ? gemm.batched(3) : gemm;
}

}  // namespace

void add_interleaved_cases(const Add& add, const tgblas_kernel_info& row, Size size) {
  for (const Types& types : {types::i8, types::i8out8}) {
    const Edges edges{row, types, "NT"};
    const bool quantised = types.output == Element::i8;
    const auto add_one = [&](const Case& gemm, Order b_order) {
      const Case call = gemm.in_orders(Order::col32, b_order, Order::col32).on_integers().through_lt();
      add("interleaved", quantised ? call.scaled(0x1p-10, 0.5).with_epilogue("bias") : call.scaled(2, -1));
    };
    add_one(edges.past(), quantised ? Order::col4_4r2_8c : Order::col32_2r_4r4);
    if (size != Size::quick) add_one(edges.deep(), quantised ? Order::col32_2r_4r4 : Order::col4_4r2_8c);
    if (size == Size::full) add_one(edges.several().batched(3), Order::col4_4r2_8c);
  }
}

void add_epilogue_cases(const Add& add, const Edges& edges, Size size) {
  if (is_tiny(edges.row) || is_direct(edges.row) || is_gemv(edges.row)) return;
  const bool fusing = is_fusing(edges.row);
  const Edges typed{edges.row, edges.types.name == "i8" ? types::i8out8 : edges.types};
  const std::string_view name = edges.row.name;
  Dice dice(std::accumulate(name.begin(), name.end(), std::uint64_t{0}, random_bits));
  const int turns = size == Size::full ? (fusing ? 24 : 3) : (fusing ? 2 : 1);
  for (int turn = 0; turn < turns;) {
    const Epilogue epilogue = dice.among(all_epilogues);
    if (!takes_epilogue(typed.types, epilogue)) continue;
    const Case gemm = fusing ? fusing_shape(typed, turn) : turn == 0 ? typed.past() : typed.several();
    const Case call = drawn_lt_call(dice, gemm, epilogue);
    if (!suits(typed, call)) continue;
    add("epilogues", call);
    ++turn;
  }
}

}  // namespace tgblas::validation
