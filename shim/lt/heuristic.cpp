// The heuristic and AlgoCheck: how a matmul would be served, before its matrices are known.
#include <algorithm>
#include <atomic>

#include "core/check.hpp"
#include "runtime/context.hpp"
#include "select/candidates.hpp"
#include "select/repack_plans.hpp"
#include "shim/lt/algo.hpp"
#include "shim/policy.hpp"
#include "shim/submit.hpp"

namespace tgblas::shim::lt {
namespace {

using Result = cublasLtMatmulHeuristicResult_t;

// A program may remember, from a run without tgblas, that the fifth answer was best, and ask for that.
constexpr int cublas_answers = 8;

constinit std::atomic<bool> left_a_preference_to_cublas = false;

// Stands for a matrix that the program has yet to name. It is never followed, and differs with the layout.
void* address_aligned_to(std::uint32_t alignment, const Layout& layout) {
  const std::optional<DataType> type = data_type_of(layout.type);
  const std::uintptr_t least = layout.batch_mode == 0 && type ? size_of(*type) : sizeof(void*);
  const auto high_bits = reinterpret_cast<std::uintptr_t>(&layout) << 32;
  return reinterpret_cast<void*>(high_bits | std::max<std::uintptr_t>(alignment & -alignment, least));
}

// How tgblas would serve a matmul, or why it would not.
struct Forecast {
  MaybeObstacle obstacle{};
  MaybeError error{};
  Algo algo{};
  std::size_t workspace_bytes = 0;
  float waves = 0;

  [[nodiscard]] bool serves() const { return !obstacle && !error; }
  [[nodiscard]] Error cause() const { return obstacle ? obstacle->error() : *error; }

  void report_in(Result& result) const {
    result.workspaceSize = workspace_bytes;
    result.state = CUBLAS_STATUS_SUCCESS;
    result.wavesCount = waves;
  }
};

Obstacle unmet(const char* attribute) {
  left_a_preference_to_cublas = true;
  return unserved(attribute, {}, "allow the kernel that tgblas would choose");
}

void plan(const Route& route, const Problem& problem, const HandleState& state, Forecast& forecast) {
  Context* context = nullptr;
  forecast.error = Context::current(context);
  if (forecast.error) return;
  const DeviceFacts& device = context->device();
  if (route.cublas() != nullptr && settings().mode() == Mode::automatic && cublas_is_faster_on(device)) {
    forecast.obstacle = unserved("the chip", {}, "be one on which tgblas is not slower");
    return;
  }
  std::optional<Problem> work = normalise(problem);
  if (!work) return;
  work->batch_invariant = settings().batch_invariant();
  const Preferences preferences = preferences_of(state);
  const PlanKey key{without_addresses(*work), preferences.sm_count_target, preferences.workspace_bytes};
  const auto search = [&] { return choose(key.problem, device, preferences); };
  const std::optional<Plan> chosen =
      preferences.kernel.empty() ? context->recent_forecasts().find(key, search) : search();
  if (!chosen) {
    forecast.obstacle = unserved(
        "the matmul", {}, "suit a kernel that this build has for the chip, and that TGBLAS_KERNEL allows");
    return;
  }
  forecast.workspace_bytes = static_cast<std::size_t>(scratch_bytes(*chosen, *work));
  forecast.waves = static_cast<float>(chosen->schedule.blocks) /
                   static_cast<float>(device.sm_count * resident_blocks(*chosen->kernel, device));
}

Forecast forecast_for(const Route& route, Reader& reader, const RawDescriptors& raw,
                      const Preference& preference) {
  if (settings().mode() == Mode::off) return {unserved("TGBLAS_MODE", {}, "not be off")};
  Descriptors descriptors(reader, raw);
  if (reader.obstacle()) return {reader.obstacle()};

  // The program may set the epilogue's pointers later. The scalars are guessed: alpha is not 0 in any type,
  // and beta is.
  Operation& operation = descriptors.operation;
  fill_in_epilogue_pointers(operation, address_aligned_to(256, descriptors.d));
  alignas(16) static constexpr std::array<std::uint32_t, 4> alpha{0x3f803c00, 0x3ff00000}, beta{};
  const Pointers pointers{.alpha = alpha.data(),
                          .a = address_aligned_to(preference.a_alignment, descriptors.a),
                          .b = address_aligned_to(preference.b_alignment, descriptors.b),
                          .beta = beta.data(),
                          .c = address_aligned_to(preference.c_alignment, descriptors.c),
                          .d = address_aligned_to(preference.d_alignment, descriptors.d)};
  Problem problem;
  if (auto obstacle = translate(descriptors, pointers, problem)) return {obstacle};
  if (auto error = check_pointers(problem, {})) return {.error = std::move(error)};

  Forecast forecast{.algo = {.reductions = preference.reductions,
                             .implementations = preference.implementations,
                             .numerics = numerics_of(problem)}};
  if ((forecast.algo.numerics & ~preference.implementations) != 0) return {unmet("IMPL_MASK")};
  restrict_to(forecast.algo, problem);
  const auto workspace_bytes =
      static_cast<std::int64_t>(std::min(preference.workspace_bytes, std::uint64_t{1} << 40));
  plan(route, problem,
       {.sm_count_target = operation.sm_count_target, .workspace = {.bytes = workspace_bytes}}, forecast);
  if (preference.most_waves > 0 && forecast.waves > preference.most_waves) return {unmet("MAX_WAVES_COUNT")};
  return forecast;
}

Forecast heuristic(const Route& route, const RawDescriptors& raw, cublasLtMatmulPreference_t raw_preference,
                   const Result& first) {
  Reader reader(route);
  Preference preference;
  reader.read("preference", raw_preference, preference);
  if (reader.obstacle() && reader.obstacle()->kind == ErrorKind::not_supported)
    left_a_preference_to_cublas = true;
  const bool wants_ours =
      preference.search_mode == CUBLASLT_SEARCH_BEST_FIT ||
      (preference.search_mode == CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID && is_own(&first.algo));
  if (wants_ours) return forecast_for(route, reader, raw, preference);
  constexpr Preference any;
  if (preference.implementations != any.implementations || preference.reductions != any.reductions ||
      preference.most_waves != any.most_waves)
    left_a_preference_to_cublas = true;
  return {unserved("SEARCH_MODE", preference.search_mode, "allow tgblas's algo")};
}

}  // namespace

bool real_algos_must_run() { return left_a_preference_to_cublas; }

std::optional<Result> substitute(const Algo& algo, const CublasLibrary& cublas, cublasLtHandle_t handle,
                                 const RawDescriptors& descriptors, const Pointers& pointers,
                                 std::uint64_t workspace_bytes) {
  cublasLtMatmulPreferenceOpaque_t preference{};
  bool is_ready = cublas.call(Routine::cublasLtMatmulPreferenceInit_internal, &preference,
                              sizeof preference) == CUBLAS_STATUS_SUCCESS;
  const auto ask_for = [&](cublasLtMatmulPreferenceAttributes_t id, auto value) {
    is_ready =
        is_ready && cublas.call(Routine::cublasLtMatmulPreferenceSetAttribute, &preference, id,
                                static_cast<const void*>(&value), sizeof value) == CUBLAS_STATUS_SUCCESS;
  };
  const auto alignment = [](const void* pointer) {
    const auto bits = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(pointer)) | 256;
    return bits & -bits;
  };
  ask_for(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_bytes);
  ask_for(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, algo.reductions);
  ask_for(CUBLASLT_MATMUL_PREF_IMPL_MASK, algo.implementations);
  ask_for(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment(pointers.a));
  ask_for(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment(pointers.b));
  ask_for(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment(pointers.c));
  ask_for(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment(pointers.d));

  Result result{};
  int count = 0;
  const auto& [operation, a, b, c, d] = descriptors;
  is_ready = is_ready && cublas.call(Routine::cublasLtMatmulAlgoGetHeuristic, handle, operation, a, b, c, d,
                                     &preference, 1, &result, &count) == CUBLAS_STATUS_SUCCESS;
  return is_ready && count == 1 ? std::optional(result) : std::nullopt;
}

extern "C" {

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int requested,
                                              Result* results, int* count) {
  const Entry entry(Routine::cublasLtMatmulAlgoGetHeuristic);
  return without_exceptions(entry.routine, [&] {
    const RawDescriptors raw{operation, a, b, c, d};
    const Route route = raw.route(entry, handle, preference);
    if (const auto error = check_list(requested, results, count)) return refuse(entry.routine, *error);
    const auto forward = [&] {
      if (is_own(&results->algo)) results->algo = {};  // an earlier answer, which some searches read
      return route.cublas()->call(entry.routine, handle, operation, a, b, c, d, preference, requested,
                                  results, count);
    };
    if (route.passes_through()) return forward();
    if (!route.has_handle()) return route.refuse_handle();

    const Forecast forecast = heuristic(route, raw, preference, *results);
    if (!forecast.serves())
      return route.cublas() != nullptr ? forward() : refuse(entry.routine, forecast.cause());
    *count = std::min(requested, route.cublas() != nullptr ? cublas_answers : 1);
    for (int i = 0; i < requested; ++i) {
      results[i] = {};
      results[i].state = CUBLAS_STATUS_NOT_INITIALIZED;
      if (i >= *count) continue;
      store(forecast.algo, results[i].algo);
      forecast.report_in(results[i]);
    }
    return CUBLAS_STATUS_SUCCESS;
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                       cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                       cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algo, Result* result) {
  const Entry entry(Routine::cublasLtMatmulAlgoCheck);
  return without_exceptions(entry.routine, [&] {
    const RawDescriptors raw{operation, a, b, c, d};
    const Route route = raw.route(entry, handle);
    const std::optional<Algo> own = own_algo(algo);
    if (!own && route.cublas() != nullptr)
      return route.cublas()->call(entry.routine, handle, operation, a, b, c, d, algo, result);
    if (!route.has_handle()) return route.refuse_handle();
    if (!own)
      return refuse(entry.routine, invalid("algo", {}, "come from AlgoGetHeuristic or AlgoInit").error());
    if (const auto error = check_pointer("result", result, 1)) return refuse(entry.routine, *error);

    // Our algo runs with any workspace, or none.
    Reader reader(route);
    Forecast forecast = forecast_for(
        route, reader, raw, {.reductions = own->reductions, .implementations = own->implementations});
    if (!forecast.serves()) {
      if (route.cublas() == nullptr) return refuse(entry.routine, forecast.cause());
      const std::optional<Result> theirs = substitute(*own, *route.cublas(), handle, raw, {}, 0);
      if (!theirs) return CUBLAS_STATUS_NOT_SUPPORTED;
      forecast.waves = theirs->wavesCount;
    }
    forecast.report_in(*result);
    return CUBLAS_STATUS_SUCCESS;
  });
}

}  // extern "C"
}  // namespace tgblas::shim::lt
