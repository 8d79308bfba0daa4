// Calls of cuBLASLt.
#include "validate/lt_draw.hpp"

namespace tgblas::validation {
namespace {

constexpr std::array interleaved_b_orders{Order::col4_4r2_8c, Order::col32_2r_4r4};

// Between them they reach every family of kernels, split K and repacking.
std::vector<Case> shapes_for(CaseList& list, const Types& types, Size size) {
  const auto shape = [&](std::int64_t m, std::int64_t n, std::int64_t k) {
    return Case(types, list.next_ops(), m, n, k);
  };
  std::vector<Case> shapes{
      shape(144, 136, 48),
      shape(77, 45, 53),
      shape(139, 131, 24).aligned(),
      shape(48, 40, 32).with_offsets(0, 0, 1),
      shape(192, 8, 320),
      shape(8, 144, 256),
      shape(136, 1, 128),
      shape(24, 16, 1536),
      shape(40, 24, 16).batched(3),
      shape(13, 11, 7).batched(30),
      shape(24, 16, 0),
  };
  if (size != Size::full) return shapes;
  for (const Case& gemm :
       {shape(2304, 2560, 128), shape(1000, 1496, 264), shape(1023, 1025, 515),
        shape(1001, 1032, 256).aligned().with_padding(0, 0, 1), shape(4096, 16, 2048),
        shape(1536, 100, 1024).aligned(), shape(72, 56, 16384), shape(392, 264, 4096),
        shape(200, 136, 72).batched(37), shape(197, 197, 64).batched(12), shape(16, 16, 16).batched(2000)})
    shapes.push_back(gemm);
  return shapes;
}

void add_plain_calls(CaseList& list, Dice& dice, Size size) {
  list.start_kind("lt");
  for (const Types& types : types::served) {
    const auto gemm = [&] { return Case(types, list.next_ops(types), 48, 32, 40).aligned(); };
    list.add(with_any_scalars(gemm()).through_lt({.own_handle = true}));
    list.add(with_any_scalars(gemm()).through_lt(
        {.separate_source = true, .source_padding = 16, .null_algo = true}));
    list.add(gemm().on_integers().batched(3).with_device_scalars().through_lt({.separate_source = true}));
    list.add(gemm().on_integers().scaled(2, -1).batched(3, Form::arrays).through_lt());
    for (const Case& shape : shapes_for(list, types, size)) {
      if (dice.one_in(size == Size::full ? 3 : 12)) list.add(drawn_lt_call(dice, shape, {}));
    }
  }
}

void add_row_order(CaseList& list, Dice& dice, Size size) {
  list.start_kind("lt-row-order");
  const auto order = [](int in_rows) { return in_rows != 0 ? Order::rows : Order::columns; };
  for (int rows = 1; rows < 8; ++rows) {
    for (const char* ops : CaseList::all_ops) {
      const Types types =
          dice.one_of({types::f16, types::bf16, types::f32, types::f64, types::i8, types::c32});
      const Case gemm = size == Size::full && dice.one_in(2) ? Case(types, ops, 520, 392, 264)
                                                             : Case(types, ops, 37, 27, 21);
      const Case ordered = gemm.in_orders(order(rows & 1), order(rows & 2), order(rows & 4)).aligned();
      const Case call = ordered.on_integers().scaled(2, -1).through_lt({.separate_source = dice.one_in(2)});
      list.add(dice.one_in(3) ? call.batched(2) : call);
      if (takes_epilogue(types, epilogue_named("relu").value()) && dice.one_in(4))
        list.add(call.with_epilogue("relu"));
    }
  }
}

void add_epilogues(CaseList& list, Dice& dice, Size size) {
  list.start_kind("epilogues");
  for (const Epilogue& epilogue : all_epilogues) {
    if (epilogue.is_none()) continue;
    for (const Types& types : types::all) {
      if (!takes_epilogue(types, epilogue) || types.input == Element::i8) continue;
      // One call as ordinary programs make it, which cuBLASLt is the most likely to take.
      const bool sums_an_input =
          epilogue.gradient == BiasGradient::of_a || epilogue.gradient == BiasGradient::of_b;
      const bool is_main = types.name == "f16" || types.name == "bf16";
      const Case ordinary = Case(types, sums_an_input ? "NT" : "TN", 128, 64, 64).scaled(0.125, 0);
      if (size == Size::full || types.name == "bf16") list.add(ordinary.with_epilogue(epilogue.name));
      const int odds = size == Size::full ? (is_main ? 2 : 8) : (is_main ? 6 : 40);
      for (const Case& shape : shapes_for(list, types, size)) {
        if (dice.one_in(odds)) list.add(drawn_lt_call(dice, shape, epilogue));
      }
      list.next_ops();
    }
  }

  list.start_kind("misaligned-bias");
  for (const int offset : {1, 2, 4}) {
    Case gemm = Case(types::f16, "TN", 128, 128, 128).on_ones();
    gemm.reference_only = true;
    list.add(gemm.through_lt({.bias_offset = offset, .bias_is_ramp = true}).with_epilogue("bias"));
  }
}

void add_int8(CaseList& list, Dice& dice, Size size) {
  list.start_kind("lt-int8");
  const auto add = [&](const Case& gemm) {
    const bool quantised = gemm.types.output == Element::i8;
    const char* epilogue = quantised ? dice.one_of({"none", "none", "bias", "relu", "relu_bias"}) : "none";
    Case call = drawn_lt_call(dice, gemm, epilogue_named(epilogue).value());
    // Interleaved orders have no odd leading dimensions or addresses.
    if (is_interleaved(gemm.c.order)) call.lt.source_padding = call.lt.source_offset = 0;
    list.add(call);
  };
  for (const Types& types : {types::i8, types::i8out8}) {
    for (const Case& shape : shapes_for(list, types, size)) {
      if (size == Size::full || dice.one_in(3)) add(shape);
    }
    std::vector<std::array<std::int64_t, 3>> sides{{64, 64, 64}, {72, 40, 96}, {37, 27, 44}, {4, 4, 4}};
    if (size == Size::full)
      sides.insert(sides.end(), {{1024, 768, 512}, {1000, 328, 1024}, {16, 4096, 1024}});
    for (const auto& [m, n, k] : sides) {
      add(Case(types, "TN", m, n, k).aligned());
      for (const Order b_order : interleaved_b_orders) {
        const Case gemm = Case(types, "NT", m, n, k).in_orders(Order::col32, b_order, Order::col32);
        list.add(gemm.on_integers().scaled(types.output == Element::i8 ? 0x1p-10 : 1, 0).through_lt());
        add(dice.one_in(2) ? gemm.batched(2) : gemm.with_padding(32, 1024, 64));
      }
    }
  }
}

// A transform's `sum` is the type of its scalars.
void add_transforms(CaseList& list, Dice& dice, Size size) {
  list.start_kind("lt-transform");
  constexpr Types i32_by_floats{"i32", Element::i32, Element::i32, Element::f32, Compute::f32, 1};
  constexpr std::array orders{Order::columns, Order::rows, Order::col32, Order::col4_4r2_8c,
                              Order::col32_2r_4r4};
  const auto add = [&](const Types& types, Order from, Order to) {
    const int longest = size == Size::full ? 700 : 70;
    const std::array sides{dice.spread(8, longest), dice.spread(8, longest)};
    const char op = dice.one_of({'N', 'N', 'T'});
    Case call =
        Case::transform(types, op, sides[0], sides[1]).in_orders(from, Order::columns, to).on_integers();
    if (dice.one_in(3)) {
      // cuBLASLt does not say what becomes of a sum that overflows int8.
      const Values small{Pattern::integers, 40};
      call = call.on_values(small, small, small).scaled(2, -1).with_device_scalars(dice.one_in(2));
      call.lt = {.separate_source = true, .source_order = from};
    }
    list.add(dice.one_in(4) ? call.batched(2) : call);
  };
  for (const Order from : orders) {
    for (const Order to : orders) {
      add(types::i8out8, from, to);
      if (from <= Order::col32 && to <= Order::col32) add(i32_by_floats, from, to);
      if (is_interleaved(from) || is_interleaved(to)) continue;
      for (const Types& types : {types::f16, types::bf16, types::f32, types::f64}) add(types, from, to);
    }
  }
}

}  // namespace

void add_lt_cases(CaseList& list, Size size) {
  Dice dice(2);
  add_plain_calls(list, dice, size);
  add_row_order(list, dice, size);
  add_epilogues(list, dice, size);
  add_int8(list, dice, size);
  add_transforms(list, dice, size);
}

}  // namespace tgblas::validation
