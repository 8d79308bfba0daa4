#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <vector>

#include "check/bounds.hpp"
#include "judge/generate.hpp"
#include "judge/reference.hpp"
#include "stubs.hpp"
#include "support/errors.hpp"
#include "validate/run_case.hpp"

namespace tgblas::validation {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

Passed run(const Stubs& stubs, const Case& gemm) {
  return run_case(*stubs.machine, stubs.libraries, gemm, false);
}

// With a reference for about a quarter of the outputs.
Passed run_sampled(const Stubs& stubs, const Case& gemm) {
  std::vector<Memory> owned;
  const auto filled = [&](const Operand& operand, Element element) {
    Matrix matrix = lay_out(operand, element, true);
    matrix.buffer = owned.emplace_back(stubs.machine->allocate(matrix.buffer_bytes())).get();
    stubs.machine->fill({matrix, operand.values, owned.size()});
    return matrix;
  };
  const Buffers buffers{filled(gemm.a, gemm.types.input), filled(gemm.b, gemm.types.input),
                        filled(gemm.c, gemm.types.output), filled(gemm.c, gemm.types.output).buffer};
  return check(*stubs.machine, stubs.libraries, gemm, {.groups = {buffers}}, gemm.multiply_adds() / 4);
}

}  // namespace

TEST_CASE("the reference agrees with a product worked out by hand", "[judge]") {
  std::vector<double> a{1, -2, 99, 3, 4, 99};  // [1 3; -2 4], with ld 3
  std::vector<double> b{5, 6, 7, 8};           // [5 7; 6 8]
  Inspection gemm{.a = {a.data(), Element::f64, 2, 2, 3, 0, 6},
                  .b = {b.data(), Element::f64, 2, 2, 2, 0, 4},
                  .k = 2,
                  .alpha = {2},
                  .beta = {-3},
                  .c = {.matrix = {.element = Element::f64}, .values = {}},
                  .tolerance = {.output = 1000, .products = 10, .addend = 1, .underflow = 0.5}};
  const Reference reference = reference_at(gemm, {1, 0}, {10});
  CHECK(reference.value == 2 * (-10 + 24) - 30);
  CHECK(reference.bound == 1000 * 2 + 10 * 2 * (10 + 24) + 30 + 0.5);
  gemm.a_transposed = true;
  CHECK(reference_at(gemm, {1, 0}, {}).value == 2 * (15 + 24));
  gemm.b_transposed = true;
  CHECK(reference_at(gemm, {1, 0}, {}).value == 2 * (15 + 28));
}

TEST_CASE("the complex reference agrees with a product worked out by hand", "[judge]") {
  std::vector<double> a{1, 2};
  std::vector<double> b{3, -4};
  Inspection gemm{.a = {a.data(), Element::f64, 1, 1, 1, 0, 1, 2},
                  .b = {b.data(), Element::f64, 1, 1, 1, 0, 1, 2},
                  .a_conjugated = true,
                  .k = 1,
                  .alpha = {0, 2},
                  .beta = {1, -1},
                  .c = {.matrix = {.element = Element::f64}, .values = {}},
                  .tolerance = {}};
  // 2i (1 - 2i)(3 - 4i) + (1 - i)(5 + 7i)
  CHECK(reference_at(gemm, {.part = 0}, {5, 7}).value == 20 + 12);
  CHECK(reference_at(gemm, {.part = 1}, {5, 7}).value == -10 + 2);
}

TEST_CASE("every element of a batch has one place in its buffer, and the rest is padding", "[judge]") {
  const Case gemm = Case(types::c32, "NN", 3, 4, 1).with_padding(0, 0, 2).batched(5);
  for (const Case& layout : {gemm, gemm.with_gaps(0, 0, 3), gemm.with_strides(0, 0, -21), gemm.interleaved(),
                             Case::gemv(types::c32, 'N', 12, 1).with_increments(1, -2).batched(5)}) {
    const Matrix c = lay_out(layout.c, Element::f32, true);
    int inside = 0;
    for (std::int64_t index = 0; index < c.indices(); ++index) {
      if (!c.contains(c.position_of(index))) continue;
      ++inside;
      REQUIRE(c.index_of(c.position_of(index)) == index);
    }
    CHECK(inside == 2 * 12 * 5);
  }
}

TEST_CASE("every element has one place in each of cuBLASLt's orders", "[judge]") {
  const Order order = GENERATE(Order::rows, Order::col32, Order::col4_4r2_8c, Order::col32_2r_4r4);
  const Case gemm =
      Case(types::i8, "NN", 37, 45, 1).in_orders(order, order, order).with_padding(0, 0, 32).batched(2);
  const Matrix c = lay_out(gemm.c, Element::i32, true);
  int inside = 0;
  for (std::int64_t index = 0; index < c.indices(); ++index) {
    if (!c.contains(c.position_of(index))) continue;
    ++inside;
    REQUIRE(c.index_of(c.position_of(index)) == index);
  }
  CHECK(inside == 37 * 45 * 2);
}

TEST_CASE("GELU's slope is its derivative, and stays under the gain that the bound assumes", "[judge]") {
  const auto gelu = [](double x) { return activate(Activation::gelu, x, 0).value; };
  CHECK_THAT(gelu(1), WithinAbs(0.841192, 1e-6));
  for (int step = -600; step <= 600; ++step) {
    const double z = step / 100.0;
    const Activated slope = activate(Activation::gelu_backward, 1, z);
    REQUIRE_THAT(slope.value, WithinAbs((gelu(z + 1e-6) - gelu(z - 1e-6)) / 2e-6, 1e-8));
    REQUIRE(std::abs(slope.value) <= slope.gain);
  }
}

TEST_CASE("each output of an epilogue is compared with cuBLASLt's", "[judge]") {
  const auto [epilogue, fault] = GENERATE(table<const char*, const char*>({
      {"gelu_aux", "saves_gelu"},
      {"relu_aux_bias", "mirrors_bits"},
      {"dgelu_bgrad", "result_gradient_skips_one"},
      {"bgradb", "gradient_skips_one"},
  }));
  const Case gemm = Case(types::bf16, "NT", 21, 9, 16).with_epilogue(epilogue).repeated(Repeat::directly);
  CHECK(run(Stubs(), gemm).comparison == Comparison::compared);
  CHECK(run(Stubs("", fault), gemm).comparison == Comparison::cublas_wrong);
  CHECK_THROWS_AS(run(Stubs(fault, fault), gemm), CaseFailure);
}

TEST_CASE("a column with other bits is traced to the call that gave it", "[judge]") {
  Case gemm(types::f32, "TN", 5, 40, 6);
  gemm.cuts = Cuts::every_width;
  CHECK_NOTHROW(run(Stubs(), gemm));
  CHECK_THROWS_WITH(run(Stubs("varies_with_n"), gemm),
                    "row 4 of column 5 has other bits than with n = 40 when it comes from n = 3 at column 3");
}

TEST_CASE("a status must be the contract's and cuBLAS's, and a refusal must leave C alone", "[judge]") {
  Case gemm = Case(types::f16, "NN", 16, 16, 16).on_integers().scaled(1, 2);
  gemm.edge = "lda=15";
  CHECK(run(Stubs(), gemm).comparison == Comparison::compared);
  CHECK_THROWS_WITH(run(Stubs("takes_any_lda"), gemm),
                    ContainsSubstring("SUCCESS instead of CUBLAS_STATUS_INVALID"));
  CHECK_THROWS_WITH(run(Stubs("", "takes_any_lda"), gemm),
                    ContainsSubstring("but cuBLAS CUBLAS_STATUS_SUCCESS"));
  CHECK_THROWS_WITH(run(Stubs("checks_too_late"), gemm), ContainsSubstring("changed C"));
}

TEST_CASE("cuBLAS is spared the calls on which it faults", "[judge]") {
  const Case gemm = Case(types::f16, "NN", 8, 8, 8).batched(2);
  CHECK(run(Stubs(), gemm.batched(2, Form::arrays)).comparison == Comparison::compared);
  CHECK(run(Stubs(), gemm.with_strides(64, -64, 64)).comparison == Comparison::not_asked);
  CHECK(run(Stubs(), gemm.batched(2, Form::arrays).with_gaps(0, 0, 1)).comparison == Comparison::not_asked);
}

TEST_CASE("the tolerance is the contract's formula", "[judge]") {
  const Tolerance bf16 = tolerance_of(Case(types::bf16, "NN", 1, 1, 30));
  CHECK(bf16.output == 0x1p-8);
  CHECK(bf16.products == 4 * 32 * 0x1p-24);
  CHECK(bf16.addend == bf16.products);
  CHECK(tolerance_of(Case(types::tf32, "NN", 1, 1, 30)).products == 4 * 32 * 0x1p-24 + 0x1p-10 + 0x1p-22);
  CHECK(tolerance_of(Case(types::i8, "NN", 1, 1, 30)).exact);
}

TEST_CASE("normal data has the moments of a normal distribution", "[judge]") {
  constexpr int count = 200000;
  double sum = 0;
  double squares = 0;
  double fourth_powers = 0;
  for (int i = 0; i < count; ++i) {
    const double value = standard_normal(random_bits(1, i));
    sum += value;
    squares += value * value;
    fourth_powers += std::pow(value, 4);
  }
  CHECK_THAT(sum / count, WithinAbs(0, 0.01));
  CHECK_THAT(squares / count, WithinAbs(1, 0.01));
  CHECK_THAT(fourth_powers / count, WithinAbs(3, 0.2));
}

TEST_CASE("merged tallies keep the count of all faults and the place of the first", "[judge]") {
  Tally total;
  for (const Faults faults : {Faults{2, 70}, Faults{}, Faults{3, 40}, Faults{1, 90}}) {
    Tally part;
    part.ours = {faults, static_cast<double>(faults.count), 1};
    total.merge(part);
  }
  CHECK(total.ours.wrong.count == 6);
  CHECK(total.ours.wrong.index == 40);
  CHECK(total.ours.worst == 3);
  CHECK(total.ours.squares == 4);
}

TEST_CASE("a right result passes in every type, and is compared with cuBLAS's", "[judge]") {
  const Stubs stubs;
  for (const Types& types : types::served) {
    CAPTURE(types.name);
    const Case gemm = Case(types, "TN", 70, 60, 9).with_padding(1, 2, 3).with_offsets(1, 1, 1).scaled(3, -2);
    const Passed passed = run(stubs, gemm.with_device_scalars().repeated(Repeat::graph_first));
    const bool misaligned_int8 = types.input == Element::i8 && types.output == Element::f32;
    CHECK(passed.comparison == (misaligned_int8 ? Comparison::not_asked : Comparison::compared));
    CHECK(passed.difference == 0);
    CHECK(passed.error < 0x1p-8);
  }
}

TEST_CASE("a mistake fails in every type", "[judge]") {
  const auto [fault, message] = GENERATE(table<const char*, const char*>({
      {"wrong_element", "wrong values in 1 element, the first at row 10, column 6"},
      {"last_bit", "wrong values in 1 element"},
      {"skips_element", "output left unwritten in "},
      {"writes_between_columns", "padding changed in 1 element, the first at row 11, column 0"},
      {"writes_before", "padding changed in 1 element, the first at 1 element before C"},
      {"writes_after", "padding changed in 1 element, the first at row 11, column 6"},
      {"unsteady", "a second call gave other bits"},
      {"forwards", "forwarded the call"},
      {"does_not_count", "did not count the call"},
      {"refuses", "CUBLAS_STATUS_NOT_SUPPORTED"},
      {"launch_fails", "CUBLAS_STATUS_EXECUTION_FAILED"},
  }));
  const Stubs stubs(fault);
  for (const Types& types : types::served) {
    CAPTURE(fault, types.name);
    const Case gemm = Case(types, "NT", 11, 7, 5).aligned().on_integers().repeated(Repeat::directly);
    CHECK_THROWS_WITH(run(stubs, gemm), ContainsSubstring(message));
  }
}

TEST_CASE("random data allows rounding and no more", "[judge]") {
  const Case gemm(types::f16out32, "NN", 11, 7, 16);
  CHECK(run(Stubs("last_bit"), gemm).difference > 0);
  CHECK_THROWS_WITH(run(Stubs("wrong_element"), gemm), ContainsSubstring("wrong values"));
}

TEST_CASE("reading what must not be read fails", "[judge]") {
  const Case gemm(types::f16, "TN", 8, 8, 5);
  const Values nan{Pattern::poison};
  CHECK_THROWS_AS(run(Stubs("always_reads_c"), gemm.scaled(1, -0.0)), CaseFailure);
  CHECK_THROWS_AS(run(Stubs("always_reads_inputs"), gemm.on_values(nan, nan).scaled(0, 2)), CaseFailure);
  CHECK_THROWS_AS(run(Stubs("reads_past_k"), gemm), CaseFailure);
}

TEST_CASE("the RMS rule catches a loss of precision that the bound lets through", "[judge]") {
  const Stubs stubs("narrow_sums");
  CHECK_NOTHROW(run(stubs, Case(types::f16out32, "TN", 63, 64, 512)));
  CHECK_THROWS_WITH(run(stubs, Case(types::f16out32, "TN", 64, 64, 512)), ContainsSubstring("RMS"));
}

TEST_CASE("TF32 may be kept wider, but not truncated", "[judge]") {
  const Case gemm = Case(types::tf32, "NN", 4, 4, 32)
                        .on_values({Pattern::constant, 1 + 3 * 0x1p-12}, {Pattern::constant, 1});
  CHECK_NOTHROW(run(Stubs(), gemm));
  CHECK_THROWS_WITH(run(Stubs("truncates_tf32"), gemm), ContainsSubstring("32 instead of 32.0234375"));
}

TEST_CASE("a sampled reference misses no element on which cuBLAS disagrees", "[judge]") {
  // The wrong element is the last, so each size puts it somewhere else.
  for (std::int64_t m = 256; m < 264; ++m) {
    const Case gemm(types::f32, "NN", m, 160, 2);
    CHECK_NOTHROW(run_sampled(Stubs(), gemm));
    CHECK_THROWS_WITH(run_sampled(Stubs("wrong_element"), gemm),
                      ContainsSubstring("wrong values in 1 element"));
  }
}

TEST_CASE("what cuBLAS does wrong is not held against tgblas, nor taken as an excuse", "[judge]") {
  const Case gemm(types::i8, "NN", 5, 5, 5);
  CHECK(run(Stubs("", "refuses"), gemm).comparison == Comparison::refused);
  CHECK(run(Stubs("", "wrong_element"), gemm).comparison == Comparison::cublas_wrong);
  CHECK_THROWS_AS(run(Stubs("wrong_element", "refuses"), gemm), CaseFailure);
  CHECK_THROWS_AS(run(Stubs("wrong_element", "wrong_element"), gemm), CaseFailure);
}

TEST_CASE("a call meant for cuBLAS must not reach tgblas", "[judge]") {
  CHECK_THROWS_WITH(run(Stubs("", "", STUB_TGBLAS), Case(types::f16, "NN", 4, 4, 4)),
                    ContainsSubstring("a call meant for cuBLAS reached tgblas"));
}

}  // namespace tgblas::validation
