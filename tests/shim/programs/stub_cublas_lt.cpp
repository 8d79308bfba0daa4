// Stands in for libcublasLt.so.12 or .13. A matmul records its arguments and computes nothing.
// It aborts on an object that it did not make, where the real one would misread it.
#include <cublasLt.h>

#include <cstdlib>
#include <cstring>
#include <span>

#include "stub_cublas.hpp"

namespace {

// An object is the major version, and then these, packed.
struct Attribute {
  int id;
  std::size_t bytes;
  std::int64_t initial = 0;
};
using Attributes = std::span<const Attribute>;

// tgblas does not know 16, and knows 38 only with the size that it has in cuBLAS 13.
constexpr auto of_desc = std::to_array<Attribute>({{0, 4},
                                                   {1, 4},
                                                   {2, 4},
                                                   {3, 4},
                                                   {4, 4},
                                                   {7, 4, 1},
                                                   {8, 8},
                                                   {16, 4, 5},
                                                   {17, 8},
                                                   {38, STUB_MAJOR == 12 ? 4 : 8}});
constexpr auto of_layout =
    std::to_array<Attribute>({{0, 4}, {1, 4}, {2, 8}, {3, 8}, {4, 8}, {5, 4, 1}, {6, 8}, {7, 8}});
constexpr auto of_preference = std::to_array<Attribute>(
    {{0, 4}, {1, 8}, {3, 4, 7}, {5, 4, 256}, {6, 4, 256}, {7, 4, 256}, {8, 4, 256}, {12, 8, -1}});
constexpr auto of_transform = std::to_array<Attribute>({{0, 4}, {1, 4}});

constexpr int stub_major = STUB_MAJOR;

template <class... Objects>
void insist_on_mine(Objects... objects) {
  if ((... || (objects != nullptr && std::memcmp(objects, &stub_major, sizeof stub_major) != 0)))
    std::abort();
}

StubHandle& mine(cublasLtHandle_t handle) {
  insist_on_mine(handle);
  return *reinterpret_cast<StubHandle*>(handle);
}

std::span<char> place_of(void* object, Attributes attributes, int id) {
  insist_on_mine(object);
  char* place = static_cast<char*>(object) + sizeof stub_major;
  for (const Attribute& attribute : attributes) {
    if (attribute.id == id) return {place, attribute.bytes};
    place += attribute.bytes;
  }
  return {};
}

cublasStatus_t set(void* object, Attributes attributes, int id, const void* value, std::size_t bytes) {
  const std::span<char> place = place_of(object, attributes, id);
  if (place.empty() || place.size() != bytes) return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(place.data(), value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t get(void* object, Attributes attributes, int id, void* value, std::size_t bytes,
                   std::size_t* written) {
  const std::span<char> place = place_of(object, attributes, id);
  if (place.empty() || (bytes != 0 && bytes != place.size())) return CUBLAS_STATUS_INVALID_VALUE;
  if (bytes != 0) std::memcpy(value, place.data(), bytes);
  if (written != nullptr) *written = place.size();
  return CUBLAS_STATUS_SUCCESS;
}

// `first` are the values of the first attributes.
cublasStatus_t init(void* object, Attributes attributes, const std::array<std::intptr_t, 18>& first) {
  std::memcpy(object, &stub_major, sizeof stub_major);
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const std::int64_t value = attributes[i].initial + first.at(i);
    set(object, attributes, attributes[i].id, &value, attributes[i].bytes);
  }
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

extern "C" {

// By this symbol the simulator's library knows a cuBLASLt that takes host pointers.
int stub_cublas_lt_major() { return STUB_MAJOR; }

size_t cublasLtGetVersion() { return size_t{STUB_MAJOR} * 10000; }

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  *handle = reinterpret_cast<cublasLtHandle_t>(new StubHandle{.major = STUB_MAJOR});
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  delete &mine(handle);
  return CUBLAS_STATUS_SUCCESS;
}

#define STUB_DESCRIPTOR(name, Id, attributes)                                                             \
  cublasStatus_t name##Destroy(name##_t object) {                                                         \
    insist_on_mine(object);                                                                               \
    delete object;                                                                                        \
    return CUBLAS_STATUS_SUCCESS;                                                                         \
  }                                                                                                       \
  cublasStatus_t name##SetAttribute(name##_t object, Id id, const void* value, size_t bytes) {            \
    return set(object, attributes, id, value, bytes);                                                     \
  }                                                                                                       \
  cublasStatus_t name##GetAttribute(name##_t object, Id id, void* value, size_t bytes, size_t* written) { \
    return get(object, attributes, id, value, bytes, written);                                            \
  }

STUB_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, of_desc)
STUB_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, of_layout)
STUB_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, of_preference)
STUB_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t, of_transform)

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* desc, cublasComputeType_t compute,
                                        cudaDataType scale) {
  *desc = new cublasLtMatmulDescOpaque_t{};
  return init(*desc, of_desc, as_words(compute, scale));
}
cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t desc, size_t /*bytes*/,
                                               cublasComputeType_t compute, cudaDataType scale) {
  return init(desc, of_desc, as_words(compute, scale));
}
cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t /*bytes*/,
                                                 cudaDataType type, uint64_t rows, uint64_t columns,
                                                 int64_t ld) {
  return init(layout, of_layout, as_words(type, 0, rows, columns, ld));
}
cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference,
                                                     size_t /*bytes*/) {
  return init(preference, of_preference, {});
}
cublasStatus_t cublasLtMatrixTransformDescInit_internal(cublasLtMatrixTransformDesc_t desc, size_t /*bytes*/,
                                                        cudaDataType scale) {
  return init(desc, of_transform, as_words(scale));
}

// Its algo is the preference that it was given.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int /*requested*/,
                                              cublasLtMatmulHeuristicResult_t* results, int* count) {
  insist_on_mine(desc, a, b, c, d, preference);
  ++mine(handle).heuristics;
  *results = {};
  std::memcpy(&results->algo, preference, sizeof results->algo);
  *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t /*id*/, void* value,
                                                    size_t /*bytes*/, size_t* /*written*/) {
  insist_on_mine(algo);
  std::memcpy(value, &stub_major, sizeof stub_major);
  return CUBLAS_STATUS_SUCCESS;
}

// In place of the algo it records the alignment of A and the reduction mask that the algo was made for.
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* algo, void* workspace, size_t bytes,
                              cudaStream_t stream) {
  insist_on_mine(desc, a_layout, b_layout, c_layout, d_layout, algo);
  std::uint32_t alignment = 0;
  std::uint32_t reductions = 0;
  if (algo != nullptr) {
    cublasLtMatmulAlgo_t preference = *algo;
    get(&preference, of_preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &alignment, sizeof alignment,
        nullptr);
    get(&preference, of_preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &reductions,
        sizeof reductions, nullptr);
  }
  ++mine(handle).gemms;
  mine(handle).arguments = as_words(desc, alpha, a, a_layout, b, b_layout, beta, c, c_layout, d, d_layout,
                                    alignment, reductions, workspace, bytes, stream);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t desc,
                                       const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                                       const void* beta, const void* b, cublasLtMatrixLayout_t b_layout,
                                       void* c, cublasLtMatrixLayout_t c_layout, cudaStream_t stream) {
  insist_on_mine(desc, a_layout, b_layout, c_layout);
  mine(handle).arguments = as_words(desc, alpha, a, a_layout, beta, b, b_layout, c, c_layout, stream);
  return CUBLAS_STATUS_SUCCESS;
}

}  // extern "C"
