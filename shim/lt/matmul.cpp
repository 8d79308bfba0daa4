// cublasLtMatmul: served, forwarded whole, or refused.
#include "core/check.hpp"
#include "shim/lt/algo.hpp"
#include "shim/submit.hpp"

namespace tgblas::shim::lt {
namespace {

struct MatmulCall {
  cublasLtHandle_t handle;
  RawDescriptors descriptors;
  Pointers pointers;
  const cublasLtMatmulAlgo_t* algo;
  void* workspace;
  std::size_t workspace_bytes;
  cudaStream_t stream;
};

cublasStatus_t repeat(const MatmulCall& call, const CublasLibrary& cublas) {
  const cublasLtMatmulAlgo_t* algo = call.algo;
  std::optional<cublasLtMatmulHeuristicResult_t> theirs;
  if (const std::optional<Algo> own = own_algo(algo)) {
    theirs = substitute(*own, cublas, call.handle, call.descriptors, call.pointers,
                        call.workspace != nullptr ? call.workspace_bytes : 0);
    algo = theirs ? &theirs->algo : nullptr;
  }
  const RawDescriptors& descriptors = call.descriptors;
  const auto& [alpha, a, b, beta, c, d] = call.pointers;
  return cublas.call(Routine::cublasLtMatmul, call.handle, descriptors.operation, alpha, a, descriptors.a, b,
                     descriptors.b, beta, c, descriptors.c, d, descriptors.d, algo, call.workspace,
                     call.workspace_bytes, call.stream);
}

cublasStatus_t repeat_into(const Outputs& outputs, MatmulCall call, const CublasLibrary& cublas) {
  cublasLtMatmulDescOpaque_t operation = *call.descriptors.operation;
  call.descriptors.operation = &operation;
  for (const auto& [id, output] : {std::pair{CUBLASLT_MATMUL_DESC_BIAS_POINTER, outputs.bias},
                                   {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, outputs.aux}}) {
    if (output == nullptr) continue;
    const cublasStatus_t status = cublas.call(Routine::cublasLtMatmulDescSetAttribute, &operation, id,
                                              static_cast<const void*>(&output), sizeof output);
    if (status != CUBLAS_STATUS_SUCCESS) return status;
  }
  if (call.pointers.c == call.pointers.d) call.pointers.c = outputs.c;
  call.pointers.d = outputs.c;
  return repeat(call, cublas);
}

// cuBLASLt's rules are not all documented. So where there is one, it has the last word on descriptors.
cublasStatus_t give_up(const Obstacle& obstacle, const Route& route, const Fallback& fallback) {
  const bool is_invalid = obstacle.kind == ErrorKind::invalid_value;
  if (is_invalid && route.cublas() == nullptr) return fallback.refusing(obstacle.error());
  const cublasStatus_t status = fallback.quietly([&] { return obstacle.error().message; });
  if (is_invalid && status == CUBLAS_STATUS_INVALID_VALUE)
    report(name_of(route.routine()), obstacle.error().message);
  return status;
}

cublasStatus_t serve_or_forward(const MatmulCall& call, const Route& route, const Fallback& unsized) {
  if (const Settled settled = unsized.stand_aside()) return *settled;
  Reader reader(route);
  const Descriptors descriptors(reader, call.descriptors);
  const Fallback fallback =
      unsized.sized(descriptors.d.rows, descriptors.d.columns, descriptors.k(), descriptors.d.batch);
  if (reader.obstacle()) return give_up(*reader.obstacle(), route, fallback);

  Problem problem;
  if (const auto obstacle = translate(descriptors, call.pointers, problem))
    return give_up(*obstacle, route, fallback);
  const MatrixNames names =
      descriptors.d.order == CUBLASLT_ORDER_ROW ? MatrixNames{"B", "A", "D"} : MatrixNames{.c = "D"};
  if (const auto error = check_pointers(problem, names)) {
    if (error->kind == ErrorKind::invalid_value) return fallback.refusing(*error);
    return fallback.quietly([&] { return error->message; });
  }

  if (const std::optional<Algo> own = own_algo(call.algo)) {
    restrict_to(*own, problem);
  } else if (call.algo != nullptr && real_algos_must_run() && route.cublas() != nullptr &&
             settings().mode() != Mode::off) {
    return fallback.quietly([] { return "the algo is cuBLAS's, for a preference that tgblas may not meet"; });
  }
  return serve_checked(problem,
                       {.stream = call.stream,
                        .sm_count_target = descriptors.operation.sm_count_target,
                        .workspace = aligned_part(call.workspace, call.workspace_bytes)},
                       fallback);
}

}  // namespace

extern "C" cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                         const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                                         const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                                         const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                                         cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* algo,
                                         void* workspace, size_t workspace_bytes, cudaStream_t stream) {
  const Entry entry(Routine::cublasLtMatmul);
  const MatmulCall call{.handle = handle,
                        .descriptors = {operation, a_layout, b_layout, c_layout, d_layout},
                        .pointers = {alpha, a, b, beta, c, d},
                        .algo = algo,
                        .workspace = workspace,
                        .workspace_bytes = workspace_bytes,
                        .stream = stream};
  return without_exceptions(entry.routine, [&] {
    const Route route = call.descriptors.route(entry, handle);
    if (route.passes_through()) return repeat(call, *route.cublas());
    if (!route.has_handle()) return route.refuse_handle();
    // Each holds one reference, and so allocates nothing.
    const Forward forward = [&call](const CublasLibrary& cublas) { return repeat(call, cublas); };
    const Rerun rerun = [&call](const CublasLibrary& cublas, const Outputs& outputs) {
      return repeat_into(outputs, call, cublas);
    };
    return serve_or_forward(call, route, Fallback(entry.routine, route.cublas(), forward, &rerun));
  });
}

}  // namespace tgblas::shim::lt
