#include "code_reserve.hpp"

#include <cuda.h>

#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <vector>

#include "driver_function.hpp"
#include "isa/scratch_driver.hpp"
#include "relaxed_capture.hpp"

namespace tgblas::isa {
namespace {

// The driver takes memory for code in pieces of this size.
constexpr std::int64_t piece_bytes = 2 << 20;
constexpr std::size_t pieces = 4;

// Generous, since the driver counts a few MiB as free that nobody can have.
constexpr std::size_t nearly_nothing = 64 << 20;

void* allocate(std::int64_t bytes) {
  const RelaxedCapture relaxed;
  void* memory = nullptr;
  return cudaMalloc(&memory, bytes) == cudaSuccess ? memory : nullptr;
}

bool loads_lazily() {
  static auto* const get_mode = driver_function<decltype(cuModuleGetLoadingMode)>("cuModuleGetLoadingMode");
  CUmoduleLoadingMode mode{};
  return get_mode == nullptr || get_mode(&mode) != CUDA_SUCCESS || mode == CU_MODULE_LAZY_LOADING;
}

bool device_is_nearly_full() {
  const RelaxedCapture relaxed;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  return cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess && free_bytes < nearly_nothing;
}

cudaError_t load_now(KernelEntry kernel) {
  cudaFuncAttributes unused{};
  return cudaFuncGetAttributes(&unused, kernel);
}

class ContextCode {
 public:
  void reserve() {
    const std::scoped_lock lock(reserve_mutex_);
    fill_reserve();
  }

  cudaError_t load(KernelEntry kernel) {
    if (is_loaded(kernel)) return cudaSuccess;
    const bool needs_room = loads_lazily() && device_is_nearly_full();
    const cudaError_t result = needs_room ? load_into_reserve(kernel) : load_now(kernel);
    const std::scoped_lock lock(loaded_mutex_);
    if (result == cudaSuccess) loaded_.insert(kernel);
    return result;
  }

  // It does not wait for a load, since that synchronises.
  void* allocate_beside(std::int64_t bytes) {
    const std::shared_lock lock(handed_over_, std::try_to_lock);
    return lock.owns_lock() ? allocate(bytes) : nullptr;
  }

 private:
  // What the load leaves is taken back at once, or scratch would take it.
  cudaError_t load_into_reserve(KernelEntry kernel) {
    const std::scoped_lock lock(reserve_mutex_);
    const std::scoped_lock no_scratch(handed_over_);
    for (void* const piece : reserve_) free_memory(piece);
    reserve_.clear();
    const cudaError_t result = load_now(kernel);
    fill_reserve();
    return result;
  }

  void fill_reserve() {
    while (reserve_.size() < pieces) {
      void* const piece = allocate(piece_bytes);
      if (piece == nullptr) return;
      reserve_.push_back(piece);
    }
  }

  bool is_loaded(KernelEntry kernel) {
    const std::scoped_lock lock(loaded_mutex_);
    return loaded_.contains(kernel);
  }

  std::mutex reserve_mutex_;
  std::vector<void*> reserve_;
  std::shared_mutex handed_over_;
  std::mutex loaded_mutex_;  // never held over a load, which may wait for the GPU
  std::set<KernelEntry> loaded_;
};

// Never destroyed: the program's static destructors may call us.
ContextCode* code_of_current_context() {
  static constinit std::mutex mutex;
  static auto& all = *new std::map<std::uint64_t, ContextCode>;
  const std::optional<std::uint64_t> context = bound_context_id();
  if (!context) return nullptr;
  const std::scoped_lock lock(mutex);
  return &all[*context];
}

}  // namespace

void reserve_room_for_code() {
  if (ContextCode* const code = code_of_current_context()) code->reserve();
}

cudaError_t load_code(KernelEntry kernel) {
  ContextCode* const code = code_of_current_context();
  return code != nullptr ? code->load(kernel) : cudaSuccess;
}

void* allocate_beside_reserve(std::int64_t bytes) {
  ContextCode* const code = code_of_current_context();
  return code != nullptr ? code->allocate_beside(bytes) : allocate(bytes);
}

}  // namespace tgblas::isa
