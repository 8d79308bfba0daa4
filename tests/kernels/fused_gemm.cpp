#include "fused_gemm.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "control.hpp"
#include "core/check.hpp"
#include "exact_gemm.hpp"
#include "runtime/context.hpp"
#include "select/repack_plans.hpp"

namespace tgblas::test {
namespace {

double gelu(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

// By differences of the fourth order, so that it shares no formula with the kernels.
double gelu_slope(double x) {
  constexpr double h = 0x1p-10;
  return (8 * (gelu(x + h) - gelu(x - h)) - (gelu(x + 2 * h) - gelu(x - 2 * h))) / (12 * h);
}

double rounding_of(DataType type) {
  if (type == DataType::f16) return 0x1p-11;
  return type == DataType::bf16 ? 0x1p-8 : 0;
}

DataType output_of(const GemmConfig& config, bool other) {
  if (config.sum == DataType::i32) return other ? DataType::i8 : DataType::i32;
  const bool is_narrow = config.input == DataType::f16 || config.input == DataType::bf16;
  return is_narrow && (!other || config.sum == DataType::f16) ? config.input : config.sum;
}

}  // namespace

std::string describe(const FusedCase& fused) {
  using std::to_string;
  std::string text = to_string(fused.size.m) + "x" + to_string(fused.size.n) + "x" + to_string(fused.size.k) +
                     ", batch " + to_string(fused.batch) + ", beta " + to_string(fused.beta) +
                     ", activation " + to_string(static_cast<int>(fused.activation)) + ", gradient " +
                     to_string(static_cast<int>(fused.gradient));
  for (const auto& [is_set, name] : {std::pair{fused.source, "source"},
                                     {fused.alphas, "alphas"},
                                     {fused.betas, "betas"},
                                     {fused.bias.has_value(), "bias"},
                                     {fused.aux, "aux"},
                                     {fused.other_output, "other output"},
                                     {!fused.aligned, "unaligned"}}) {
    if (is_set) text.append(", ").append(name);
  }
  return text;
}

std::int64_t FusedGemm::Array::index(std::size_t number) const {
  const auto row = static_cast<std::int64_t>(number % extent.row);
  const auto column = static_cast<std::int64_t>(number / extent.row % extent.column);
  const auto entry = static_cast<std::int64_t>(number / extent.row / extent.column);
  if (order == OutputOrder::column_major) return entry * stride + row + column * ld;
  if (order == OutputOrder::row_major) return entry * stride + column + row * ld;
  return entry * stride + column % 32 + row * 32 + column / 32 * ld;
}

FusedGemm::Number& FusedGemm::Array::at(int entry, int row, int column) {
  return numbers.at((static_cast<std::size_t>(entry) * extent.column + column) * extent.row + row);
}

// Each array gets a pitch of its own, so that no two can be mixed up.
FusedGemm::Array FusedGemm::make(DataType type, RowColumn extent, bool aligned, OutputOrder order) const {
  const int step = aligned ? 16 / size_of(type) : 1;
  const auto padded = [&](std::int64_t length) { return ((length / step + 1 + seed_ % 3 * 2) | 1) * step; };
  Array array{.type = type, .extent = extent, .order = order, .memory = {}, .numbers = {}, .pointers = {}};
  array.ld = padded(order == OutputOrder::column_major ? extent.row
                    : order == OutputOrder::row_major  ? extent.column
                                                       : 32 * extent.row);
  const std::size_t count = static_cast<std::size_t>(extent.row) * extent.column;
  const std::int64_t span = count == 0 ? 0 : array.index(count - 1) + 1;
  array.stride = padded(span);
  array.memory =
      std::make_unique<GuardedMatrix>(type, (case_.batch - 1) * array.stride + span, step * size_of(type));
  array.numbers.resize(count * case_.batch);
  return array;
}

void FusedGemm::fill(Array& array, int largest, double step) {
  const auto draw = [&] {
    seed_ = seed_ * 1664525 + 1013904223;
    return (static_cast<int>((seed_ >> 8) % (2 * largest + 1)) - largest) * step;
  };
  for (std::size_t i = 0; i < array.numbers.size(); ++i) {
    array.numbers[i] = {draw(), is_complex(array.type) ? draw() : 0};
    array.memory->set(array.index(i), array.numbers[i].real(), array.numbers[i].imag());
  }
}

void* FusedGemm::place(Array& array, Entries& entries) const {
  entries.stride = case_.pointer_arrays ? 0 : array.stride;
  for (int entry = 0; entry < case_.batch; ++entry)
    array.pointers.push_back(array.memory->data() + entry * array.stride * size_of(array.type));
  return case_.pointer_arrays ? static_cast<void*>(array.pointers.data()) : array.memory->data();
}

void FusedGemm::make_operands(const GemmConfig& config) {
  const auto make_one = [&](Array& array, Operand& operand, Major major, int rows) {
    array = make(config.input, {rows, case_.size.k}, case_.aligned_operands,
                 major == Major::congruous ? OutputOrder::column_major : OutputOrder::row_major);
    fill(array, 2);
    operand = {.ld = array.ld, .major = major};
    operand.data = place(array, operand.entries);
  };
  make_one(a_, problem_.a, config.a, case_.size.m);
  make_one(b_, problem_.b, config.b, case_.size.n);
}

void FusedGemm::make_companions(OutputOrder order) {
  const auto [m, n, k] = case_.size;
  Fusion& fusion = problem_.fusion;
  const auto companion = [](const Array& array, int bits = 1) {
    return Companion{array.memory->data(), array.ld * bits, array.stride * bits};
  };
  const auto vector = [&](Array& array, DataType type, int length, double step) {
    array = make(type, {length, 1}, false);
    if (step != 0) fill(array, 3, step);
    return companion(array);
  };
  if (case_.alphas) fusion.alphas = vector(alphas_, scalars_.type, m, alpha_.real());
  if (case_.betas) fusion.betas = vector(betas_, scalars_.type, m, 1);
  if (case_.bias) {
    fusion.bias_type = problem_.output == DataType::f64 ? DataType::f64 : *case_.bias;
    fusion.bias = vector(bias_, fusion.bias_type, case_.gradient == BiasGradient::of_b ? n : m,
                         case_.gradient == BiasGradient::none ? 0.5 : 0);
  }
  if (case_.aux) {
    const bool is_bits = aux_is_bits(case_.activation);
    aux_ = is_bits ? make(DataType::i8, {ceil_div(m, 8), n}, case_.aligned)
                   : make(problem_.output, {m, n}, case_.aligned);
    if (is_backward(case_.activation)) fill(aux_, is_bits ? 127 : 20, is_bits ? 1 : 0.25);
    fusion.aux = companion(aux_, is_bits ? 8 : 1);
  }
  if (case_.source) {
    source_ = make(problem_.output, {m, n}, case_.aligned, order);
    Entries entries;
    fusion.source = {.data = place(source_, entries), .ld = source_.ld};
    fusion.source.stride = entries.stride;
  }
  if (beta_ != 0.0 || case_.betas) fill(case_.source ? source_ : c_, 5);
}

FusedGemm::FusedGemm(const GemmConfig& config, const FusedCase& fused) : case_(fused) {
  const auto [m, n, k] = fused.size;
  problem_ = {.m = m,
              .n = n,
              .k = k,
              .a = {},
              .b = {},
              .scalars = {.on_device = fused.device_scalars},
              .input = config.input,
              .output = output_of(config, fused.other_output),
              .compute = compute_of(config),
              .batch = fused.batch,
              .pointer_arrays = fused.pointer_arrays,
              .fusion = {.activation = fused.activation, .bias_gradient = fused.gradient}};
  const bool is_whole = problem_.output == DataType::i32;
  alpha_ = is_whole && fused.alpha != 0 ? 3 : fused.alpha;
  beta_ = is_whole ? std::floor(fused.beta) : fused.beta;
  scalars_ = make(scalar_type(problem_), {2, 1}, false);
  scalars_.memory->set(0, alpha_.real());
  scalars_.memory->set(1, beta_.real());
  if (!fused.alphas) problem_.scalars.alpha = scalars_.memory->data();
  if (!fused.betas) problem_.scalars.beta = scalars_.memory->data() + size_of(scalars_.type);
  make_operands(config);
  c_ = make(problem_.output, {m, n}, fused.aligned, config.order);
  problem_.c = place(c_, problem_.c_entries);
  problem_.ldc = c_.ld;
  make_companions(config.order);
  if (!check_pointers(problem_, {})) normalised_ = normalise(problem_);
}

// Turns C's old number into its new one.
void FusedGemm::work_out(int entry, int row, int column) {
  Number sum;
  for (int k = 0; k < case_.size.k; ++k) sum += a_.at(entry, row, k) * b_.at(entry, column, k);
  Array& source = case_.source ? source_ : c_;
  const Number beta = case_.betas ? betas_.at(entry, row, 0) : beta_;
  Number x = (case_.alphas ? alphas_.at(entry, row, 0) : alpha_) * sum + beta * source.at(entry, row, column);
  if (case_.betas && beta == 0.0 && rounding_of(source.type) > 0)
    source.memory->set(source.index(&source.at(entry, row, column) - source.numbers.data()), NAN);
  if (case_.bias && case_.gradient == BiasGradient::none) x += bias_.at(entry, row, 0);

  const auto mask_byte = [&] {
    return static_cast<std::uint8_t>(static_cast<int>(aux_.at(entry, row / 8, column).real()));
  };
  switch (case_.activation) {
    case Activation::relu:
      if (case_.aux && x.real() >= 0)
        aux_.at(entry, row / 8, column) = static_cast<std::int8_t>(mask_byte() | 1U << row % 8);
      x = std::max(x.real(), 0.0);
      break;
    case Activation::gelu:
      if (case_.aux) aux_.at(entry, row, column) = x;
      x = gelu(x.real());
      break;
    case Activation::relu_backward:
      x *= mask_byte() >> row % 8 & 1;
      break;
    case Activation::gelu_backward:
      x *= gelu_slope(aux_.at(entry, row, column).real());
      break;
    case Activation::none:
      break;
  }
  if (c_.type == DataType::i8)
    x = std::clamp(case_.activation == Activation::gelu ? x.real() : std::nearbyint(x.real()), -128.0, 127.0);
  c_.at(entry, row, column) = x;
}

// Takes each number out of memory, after which nothing may be left there.
std::string FusedGemm::judge(const char* name, Array& array, double slack) const {
  for (std::size_t i = 0; i < array.numbers.size(); ++i) {
    const auto [real, imaginary] = array.memory->take(array.index(i));
    const double size = std::abs(array.numbers[i]);
    const double rounding = array.type == DataType::i8 && slack > 0 ? 0.5 : size * rounding_of(array.type);
    if (!(std::abs(Number{real, imaginary} - array.numbers[i]) <= rounding + slack * (1 + size))) {
      return std::string(name) + "'s number " + std::to_string(i) + " is " + std::to_string(real) + ", not " +
             std::to_string(array.numbers[i].real());
    }
    array.numbers[i] = {real, imaginary};
  }
  return array.memory->is_blank() ? "" : std::string(name) + "'s padding is written";
}

// After C, whose numbers are then those that were stored.
std::string FusedGemm::judge_gradient() {
  Array& summed = case_.gradient == BiasGradient::of_c ? c_ : case_.gradient == BiasGradient::of_a ? a_ : b_;
  for (int entry = 0; entry < case_.batch; ++entry) {
    for (int row = 0; row < summed.extent.row; ++row) {
      for (int column = 0; column < summed.extent.column; ++column)
        bias_.at(entry, row, 0) += summed.at(entry, row, column);
    }
  }
  return judge("the gradient", bias_, case_.activation == Activation::gelu_backward ? 1e-5 : 0);
}

std::string FusedGemm::run(const Plan& plan) {
  for (int entry = 0; entry < case_.batch; ++entry) {
    for (int i = 0; i < case_.size.m * case_.size.n; ++i) work_out(entry, i % case_.size.m, i / case_.size.m);
  }
  const bool stores_aux = case_.aux && !is_backward(case_.activation);
  if (stores_aux && case_.activation == Activation::relu && case_.size.m % 8 != 0) {
    // The bits past the last row stay set.
    for (std::size_t i = aux_.extent.row - 1; i < aux_.numbers.size(); i += aux_.extent.row)
      aux_.numbers[i] -= 1 << case_.size.m % 8;
  }
  const bool has_gradient = case_.gradient != BiasGradient::none;
  const GuardedMatrix scratch(DataType::i8, scratch_bytes(plan, *normalised_), 256);
  std::vector<isa::sim::GlobalRange> ranges{{scratch.data(), scratch.size_bytes(), true}};
  for (const Array* array : {&a_, &b_, &c_, &source_, &alphas_, &betas_, &bias_, &aux_, &scalars_}) {
    if (!array->memory || (alpha_ == 0.0 && (array == &a_ || array == &b_) && !has_gradient)) continue;
    const bool is_written =
        array == &c_ || (array == &aux_ && stores_aux) || (array == &bias_ && has_gradient);
    ranges.push_back({array->memory->data(), array->memory->size_bytes(), is_written});
    ranges.push_back({array->pointers.data(), array->pointers.size() * sizeof(void*)});
  }
  const isa::sim::ScopedGlobalRanges allowed(ranges);
  Context* context = nullptr;
  if (const MaybeError error = Context::current(context)) return error->message;
  if (const MaybeError error = context->launch(plan, *normalised_, nullptr, scratch.data()))
    return error->message;

  const bool is_exact = case_.activation != Activation::gelu && case_.activation != Activation::gelu_backward;
  std::string faults = judge("C", c_, is_exact ? 0 : c_.type == DataType::f64 ? 1e-9 : 1e-5);
  if (stores_aux) faults += judge("aux", aux_, 0);
  if (has_gradient) faults += judge_gradient();
  return faults.empty() ? "right" : faults;
}

}  // namespace tgblas::test
