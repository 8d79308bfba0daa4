// encode_tensor_map() of isa/driver.hpp, on CUDA.
#include <cuda.h>

#include <array>
#include <string>

#include "core/recent.hpp"
#include "driver_function.hpp"
#include "isa/driver.hpp"
#include "isa/roaming_map.hpp"

namespace tgblas::isa {
namespace {

CUtensorMapDataType unsigned_type_of_size(int bytes) {
  if (bytes == 1) return CU_TENSOR_MAP_DATA_TYPE_UINT8;
  if (bytes == 2) return CU_TENSOR_MAP_DATA_TYPE_UINT16;
  return bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT64;
}

CUtensorMapSwizzle swizzle_of_size(int bytes) {
  if (bytes == 32) return CU_TENSOR_MAP_SWIZZLE_32B;
  return bytes == 64 ? CU_TENSOR_MAP_SWIZZLE_64B : CU_TENSOR_MAP_SWIZZLE_128B;
}

MaybeError ask_driver(const TensorMapSpec& spec, TensorMap& map) {
  static_assert(sizeof(TensorMap) == sizeof(CUtensorMap) && alignof(TensorMap) >= alignof(CUtensorMap));
  static auto* const encode = driver_function<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled");
  if (encode == nullptr)
    return Error{ErrorKind::execution_failed, "the CUDA driver lacks cuTensorMapEncodeTiled"};

  std::array<cuuint64_t, 4> extent{
      static_cast<cuuint64_t>(spec.extent.contiguous), static_cast<cuuint64_t>(spec.extent.strided),
      static_cast<cuuint64_t>(spec.layers), RoamingRanks::span / RoamingRanks::large_stride};
  std::array<cuuint64_t, 3> pitches{static_cast<cuuint64_t>(spec.pitch_bytes),
                                    static_cast<cuuint64_t>(spec.layer_bytes), RoamingRanks::large_stride};
  const std::array<cuuint32_t, 4> box{static_cast<cuuint32_t>(spec.box.contiguous),
                                      static_cast<cuuint32_t>(spec.box.strided), 1, 1};
  const std::array<cuuint32_t, 4> every_element{1, 1, 1, 1};
  void* data = const_cast<void*>(spec.data);
  if (spec.roams) {
    data = reinterpret_cast<void*>(RoamingRanks::base);  // NOLINT(performance-no-int-to-ptr)
    extent[2] = RoamingRanks::large_stride / RoamingRanks::small_stride;
    pitches[1] = RoamingRanks::small_stride;
  }
  const CUtensorMapDataType type =
      spec.rounds_to_tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32 : unsigned_type_of_size(spec.element_bytes);
  const CUresult result = encode(reinterpret_cast<CUtensorMap*>(&map), type, spec.roams ? 4 : 3, data,
                                 extent.data(), pitches.data(), box.data(), every_element.data(),
                                 CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle_of_size(spec.swizzle_bytes),
                                 CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result == CUDA_SUCCESS) return {};
  return Error{ErrorKind::execution_failed,
               "cuTensorMapEncodeTiled failed with code " + std::to_string(result)};
}

}  // namespace

// A map depends on its spec alone, and a program's matrices keep coming back to the same addresses.
MaybeError encode_tensor_map(const TensorMapSpec& spec, TensorMap& map) {
  static constinit Recent<TensorMapSpec, TensorMap, 9> recent;  // The default spec's extent is 0.
  const std::uint64_t hash = hash_of({reinterpret_cast<std::intptr_t>(spec.data), spec.extent.contiguous,
                                      spec.extent.strided, spec.box.contiguous, spec.box.strided});
  if (recent.recall(hash, spec, map)) return {};
  if (auto error = ask_driver(spec, map)) return error;
  recent.keep(hash, spec, map);
  return {};
}

}  // namespace tgblas::isa
