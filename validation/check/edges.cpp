#include "check/edges.hpp"

#include <algorithm>
#include <array>

namespace tgblas::validation {
namespace {

constexpr cublasStatus_t success = CUBLAS_STATUS_SUCCESS;
constexpr cublasStatus_t invalid = CUBLAS_STATUS_INVALID_VALUE;
constexpr cublasStatus_t unsupported = CUBLAS_STATUS_NOT_SUPPORTED;
constexpr cublasStatus_t uninitialized = CUBLAS_STATUS_NOT_INITIALIZED;

constexpr Edge writing(Edge edge) {
  edge.writes_c = true;
  return edge;
}

constexpr Edge better_in_gemv(Edge edge) {
  edge.unchecked_in_gemv = true;
  return edge;
}

constexpr Edge better(Edge edge) {
  edge.better_than_cublas = true;
  return edge;
}

template <std::int64_t Group::* field, std::int64_t value>
void set(Call& /*call*/, Group& last) {
  last.*field = value;
}

template <std::int64_t Group::* field>
void empty_by(Call& call, Group& /*last*/) {
  for (Group& group : call.groups) group.*field = 0;
}

template <int algo>
void set_algo(Call& call, Group& /*last*/) {
  call.algo = algo;
}

void* next_byte(const void* address) {
  return const_cast<std::byte*>(static_cast<const std::byte*>(address)) + 1;
}

using enum Scope;

// In a grouped call the last group is the bad one, so the groups before it must not have run.
constexpr std::array edges{
    better_in_gemv({"null-handle", all, uninitialized, [](Call& call, Group&) { call.null_handle = true; }}),
    better_in_gemv({"m=-1", all, invalid, set<&Group::m, -1>}),
    better_in_gemv({"n=-1", all, invalid, set<&Group::n, -1>}),
    Edge{"k=-1", gemm, invalid, set<&Group::k, -1>},
    Edge{"m=0", all, success, empty_by<&Group::m>},
    Edge{"n=0", all, success, empty_by<&Group::n>},
    Edge{"lda=15", all, invalid, set<&Group::lda, 15>},
    Edge{"ldb=15", gemm, invalid, set<&Group::ldb, 15>},
    Edge{"ldc=15", gemm, invalid, set<&Group::ldc, 15>},
    better_in_gemv({"incx=0", gemv, invalid, set<&Group::ldb, 0>}),
    better_in_gemv({"incy=0", gemv, invalid, set<&Group::ldc, 0>}),
    better_in_gemv({"transa=4", all, invalid, [](Call&, Group& last) { last.transa = 4; }}),
    Edge{"transb=3", gemm_ex, invalid, [](Call&, Group& last) { last.transb = 3; }},
    Edge{"batch=0", batches, success, empty_by<&Group::batch>},
    better({"batch=-1", batches, invalid, set<&Group::batch, -1>}),
    better({"null-alpha", all, invalid, [](Call& call, Group&) { call.host_alpha.clear(); }}),
    better({"null-beta", all, invalid, [](Call& call, Group&) { call.host_beta.clear(); }}),
    // Its low 32 bits would make a valid call.
    better({"m=16-2e32", wide, invalid, set<&Group::m, 16 - (std::int64_t{1} << 32)>}),

    Edge{"null-handle,m=-1", plain_gemm_ex, uninitialized,
         [](Call& call, Group& last) {
           call.null_handle = true;
           last.m = -1;
         }},
    Edge{"k=0,ldb=0", plain_gemm_ex, invalid, [](Call&, Group& last) { last.k = last.ldb = 0; }},
    writing({"k=0,ldb=1", plain_gemm_ex, success,
             [](Call&, Group& last) {
               last.k = 0;
               last.ldb = 1;
             }}),
    Edge{"m=0,lda=0", plain_gemm_ex, invalid, [](Call&, Group& last) { last.m = last.lda = last.ldc = 0; }},
    Edge{"m=0,ldb=1", plain_gemm_ex, invalid,
         [](Call&, Group& last) {
           last.m = 0;
           last.ldb = 1;
         }},
    Edge{"n=1,ldc=1", plain_gemm_ex, invalid, [](Call&, Group& last) { last.n = last.ldc = 1; }},
    Edge{"k=1,lda=1", plain_gemm_ex, invalid, [](Call&, Group& last) { last.k = last.lda = 1; }},
    Edge{"m=0,null-matrices", plain_gemm_ex, success,
         [](Call& call, Group& last) {
           last.m = 0;
           call.pointers = {};
         }},
    Edge{"m=0,null-scalars", plain_gemm_ex, success,
         [](Call& call, Group& last) {
           last.m = 0;
           call.host_alpha.clear();
           call.host_beta.clear();
         }},
    Edge{"null-a", plain_gemm_ex, invalid, [](Call& call, Group&) { call.pointers.a = nullptr; }},
    Edge{"null-b", plain_gemm_ex, invalid, [](Call& call, Group&) { call.pointers.b = nullptr; }},
    Edge{"null-c", plain_gemm_ex, invalid, [](Call& call, Group&) { call.pointers.c = nullptr; }},
    better(writing({"alpha=0,null-inputs", plain_gemm_ex, success,
                    [](Call& call, Group&) {
                      std::ranges::fill(call.host_alpha, std::byte{0});
                      call.pointers.a = call.pointers.b = nullptr;
                    }})),
    Edge{"a+1-byte", plain_gemm_ex, unsupported,
         [](Call& call, Group&) { call.pointers.a = next_byte(call.pointers.a); }},
    Edge{"c+1-byte", plain_gemm_ex, unsupported,
         [](Call& call, Group&) { call.pointers.c = next_byte(call.pointers.c); }},
    writing({"algo=23", plain_gemm_ex, success, set_algo<23>}),
    writing({"algo=99", plain_gemm_ex, success, set_algo<99>}),
    writing({"algo=115", plain_gemm_ex, success, set_algo<115>}),
    Edge{"algo=24", plain_gemm_ex, invalid, set_algo<24>},
    Edge{"algo=116", plain_gemm_ex, invalid, set_algo<116>},
    Edge{"algo=-2", plain_gemm_ex, invalid, set_algo<-2>},
    writing(
        {"compute=0", plain_gemm_ex, success, [](Call& call, Group&) { call.compute_type = CUDA_R_32F; }}),
    Edge{"compute=1000", plain_gemm_ex, unsupported, [](Call& call, Group&) { call.compute_type = 1000; }},
    Edge{"compute=1001", batched_gemm_ex, invalid, [](Call& call, Group&) { call.compute_type = 1001; }},
    Edge{"b-type=f64", gemm_ex, unsupported, [](Call& call, Group&) { call.b_type = CUDA_R_64F; }},
    Edge{"b-type=bf16,m=-1", plain_gemm_ex, unsupported,
         [](Call& call, Group& last) {
           call.b_type = CUDA_R_16BF;
           last.m = -1;
         }},
    Edge{"batch=0,lda=15", strided_gemm_ex, invalid,
         [](Call&, Group& last) {
           last.batch = 0;
           last.lda = 15;
         }},
    writing({"c-stride=0", strided_gemm_ex, success, [](Call& call, Group&) { call.c_stride = 0; }}),
};

}  // namespace

std::span<const Edge> all_edges() { return edges; }

}  // namespace tgblas::validation
