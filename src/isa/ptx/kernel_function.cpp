#include "kernel_function.hpp"

#include <array>
#include <atomic>
#include <cstdlib>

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

}  // namespace

// A function lasts as long as its context, or until the runtime unloads the kernels at exit. Exit handlers
// run last to first, so ours comes before that, and from then on the runtime is asked each time.
cudaError_t KernelFunction::find(KernelEntry kernel, CUstream stream, KernelFunction*& found) {
  static constinit std::atomic<bool> exiting = false;
  static const bool sees_exit = std::atexit([] { exiting = true; }) == 0;
  constexpr std::size_t prime = 251;  // Every thread of the program gives this table a part of its stack.
  thread_local constinit std::array<KernelFunction, prime> remembered{};

  const std::uint64_t context = context_id_of(stream);
  found = &remembered[(reinterpret_cast<std::uintptr_t>(kernel) + context) % prime];
  if (found->kernel_ == kernel && found->context_ == context && !exiting && sees_exit) return cudaSuccess;

  cudaKernel_t handle = nullptr;
  if (const cudaError_t result = cudaGetKernel(&handle, kernel); result != cudaSuccess) return result;
  found->kernel_ = kernel;
  found->context_ = context;
  found->function_ = reinterpret_cast<CUfunction>(handle);
  found->is_settled_ = false;
  return cudaSuccess;
}

// The driver tells only the current context's function. For another, we keep the handle.
void KernelFunction::after_launch() {
  static auto* const get_function = driver_function<decltype(cuKernelGetFunction)>("cuKernelGetFunction");
  if (is_settled_ || get_function == nullptr || bound_context_id() != context_) return;
  is_settled_ = true;
  CUfunction function = nullptr;
  if (get_function(&function, reinterpret_cast<CUkernel>(function_)) == CUDA_SUCCESS) function_ = function;
}

}  // namespace tgblas::isa
