#include "kernel_function.hpp"

#include <array>
#include <atomic>
#include <cstdlib>
#include <span>

#include "code_reserve.hpp"
#include "context_id.hpp"
#include "driver_function.hpp"

namespace tgblas::isa {
namespace {

constexpr std::uint64_t unknown_context = ~std::uint64_t{0};

// It need not be the current context's.
std::uint64_t context_id_of(CUstream stream) {
  static auto* const get_context = driver_function<decltype(cuStreamGetCtx)>("cuStreamGetCtx");
  CUcontext context = nullptr;
  if (get_context == nullptr || get_context(stream, &context) != CUDA_SUCCESS) return unknown_context;
  return id_of(context).value_or(unknown_context);
}

struct Remembered {
  KernelEntry kernel = nullptr;
  std::uint64_t context = 0;
  CUfunction function = nullptr;
  bool is_settled = false;  // or else that is the handle, for now
};

// The pair's own place if it has one, or else one to take.
Remembered& place_of(KernelEntry kernel, std::uint64_t context) {
  constexpr std::size_t prime = 241;  // Every thread of the program gives this table a part of its stack.
  constexpr std::size_t tries = 8;
  thread_local constinit std::array<Remembered, prime + tries> table{};
  const std::size_t first = (reinterpret_cast<std::uintptr_t>(kernel) + context) % prime;
  for (Remembered& place : std::span(table).subspan(first, tries)) {
    if (place.kernel == nullptr || (place.kernel == kernel && place.context == context)) return place;
  }
  return table[first];
}

// The driver tells only the current context's function. For another, the handle must do.
void settle(Remembered& place) {
  static auto* const get_function = driver_function<decltype(cuKernelGetFunction)>("cuKernelGetFunction");
  if (get_function == nullptr || bound_context_id() != place.context) return;
  place.is_settled = true;
  CUfunction function = nullptr;
  if (get_function(&function, reinterpret_cast<CUkernel>(place.function)) == CUDA_SUCCESS)
    place.function = function;
}

}  // namespace

// A function lasts as long as its context, or until the runtime unloads the kernels at exit. Exit handlers
// run last to first, so ours comes before that, and from then on the runtime is asked each time.
cudaError_t find_function(KernelEntry kernel, CUstream stream, CUfunction& function) {
  static constinit std::atomic<bool> exiting = false;
  static const bool sees_exit = std::atexit([] { exiting = true; }) == 0;

  const std::uint64_t context = context_id_of(stream);
  Remembered& place = place_of(kernel, context);
  if (place.kernel != kernel || place.context != context || exiting || !sees_exit) {
    cudaKernel_t handle = nullptr;
    if (const cudaError_t result = load_code(kernel); result != cudaSuccess) return result;
    if (const cudaError_t result = cudaGetKernel(&handle, kernel); result != cudaSuccess) return result;
    place = {.kernel = kernel, .context = context, .function = reinterpret_cast<CUfunction>(handle)};
  }
  if (!place.is_settled) settle(place);
  function = place.function;
  return cudaSuccess;
}

}  // namespace tgblas::isa
