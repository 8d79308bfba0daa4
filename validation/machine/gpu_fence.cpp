// cudaMalloc packs allocations together, so a fence takes the driver's own mapping of addresses.
#include "machine/gpu_fence.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "support/errors.hpp"
#include "support/text.hpp"

// The driver's function of this name. The command is not linked to the driver, so that it starts without one.
#define DRIVER(name) driver_function<decltype(name)>(#name)

namespace tgblas::validation {
namespace {

template <typename Function>
Function* driver_function(const char* name) {
  constexpr unsigned as_of_cuda_12 = 12000;
  void* address = nullptr;
  cudaGetDriverEntryPointByVersion(name, &address, as_of_cuda_12, cudaEnableDefault, nullptr);
  if (address == nullptr) throw OutOfMemory(concat("the driver has no ", name));
  return reinterpret_cast<Function*>(address);
}

void require(CUresult result) {
  if (result != CUDA_SUCCESS) throw OutOfMemory(concat("mapping memory gave error ", result));
}

// Addresses, of which all but the last page get memory.
struct Reservation {
  Reservation(std::size_t bytes, std::size_t page)
      : mapped_bytes((bytes + page - 1) / page * page), all_bytes(mapped_bytes + page) {
    require(DRIVER(cuMemAddressReserve)(&start, all_bytes, 0, 0, 0));
  }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() {
    unmap(start, mapped_bytes);
    free_addresses(start, all_bytes);
  }

  decltype(&cuMemUnmap) unmap = DRIVER(cuMemUnmap);
  decltype(&cuMemAddressFree) free_addresses = DRIVER(cuMemAddressFree);
  std::size_t mapped_bytes;
  std::size_t all_bytes;
  CUdeviceptr start = 0;
};

}  // namespace

Fence fence_on_gpu(std::size_t bytes) {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  std::size_t page = 0;
  require(DRIVER(cuMemGetAllocationGranularity)(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  const auto range = std::make_shared<Reservation>(bytes, page);

  CUmemGenericAllocationHandle memory = 0;
  require(DRIVER(cuMemCreate)(&memory, range->mapped_bytes, &kind, 0));
  const CUresult mapped = DRIVER(cuMemMap)(range->start, range->mapped_bytes, 0, memory, 0);
  DRIVER(cuMemRelease)(memory);  // the mapping keeps it
  require(mapped);
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  require(DRIVER(cuMemSetAccess)(range->start, range->mapped_bytes, &access, 1));
  return {range, reinterpret_cast<std::byte*>(range->start +
                                              range->mapped_bytes)};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace tgblas::validation
