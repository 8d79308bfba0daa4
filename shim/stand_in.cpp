// tgblas_stand_in: our routines, for a program that asks one particular cuBLAS for its own.
//
// A routine that takes a handle learns from it which cuBLAS is meant. So each cuBLAS gets functions of its
// own for making handles, and keeps every other routine that takes none.
#include <cublasLt.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>
#include <utility>

#include "shim/cublas_library.hpp"
#include "shim/handle_makers.hpp"
#include "shim/lt/route.hpp"
#include "shim/status.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::shim {
namespace {

constexpr std::size_t most_libraries = 16;
constinit std::array<std::atomic<const CublasLibrary*>, most_libraries> libraries{};

template <Routine routine, class Handle, std::size_t slot>
cublasStatus_t create_in(Handle* handle) {
  return without_exceptions(routine, [&] {
    const CublasLibrary& cublas = *libraries[slot];
    lt::notice_new_libraries();
    const cublasStatus_t status = cublas.call(routine, handle);
    if (status == CUBLAS_STATUS_SUCCESS) {
      forget_maker(*handle);  // of an earlier handle at this address, destroyed out of our sight
      remember_maker(*handle, cublas);
    }
    return status;
  });
}

// Null if there are too many libraries.
template <Routine routine, class Handle, std::size_t... slots>
void* creator_for(const CublasLibrary* cublas, std::index_sequence<slots...> /*all*/) {
  constexpr std::array creators{create_in<routine, Handle, slots>...};
  for (const std::size_t slot : {slots...}) {
    const CublasLibrary* holder = nullptr;
    if (libraries[slot].compare_exchange_strong(holder, cublas) || holder == cublas) {
      return reinterpret_cast<void*>(creators[slot]);
    }
  }
  return nullptr;
}

bool stays_with_cublas(std::string_view name) {
  constexpr std::array marks{"Desc",     "Layout",    "Preference", "Version",
                             "Property", "GetStatus", "etVector",   "etMatrix"};
  return std::ranges::any_of(marks,
                             [&](const char* mark) { return name.find(mark) != std::string_view::npos; });
}

Dl_info object_holding(const void* address) {
  Dl_info object{};
  if (dladdr(address, &object) == 0) object.dli_fname = "";
  return object;
}

// Null to leave the program with what it found.
void* stand_in_for(const char* name, const void* found, const void* caller) {
  const std::string_view wanted = name;
  const auto* const listed = std::ranges::find(routine_names, wanted);
  if (listed == routine_names.end() || stays_with_cublas(wanted)) return nullptr;

  // We and NVIDIA's own libraries ask for the real thing.
  const Dl_info self = object_holding(&libraries);
  const Dl_info asker = object_holding(caller);
  std::string_view file = asker.dli_fname;
  file.remove_prefix(file.rfind('/') + 1);
  if (asker.dli_fbase == self.dli_fbase || file.starts_with("libcublas") || file.starts_with("libcudnn"))
    return nullptr;

  const auto routine = static_cast<Routine>(listed - routine_names.begin());
  const auto* cublas =
      CublasLibrary::for_caller(found, wanted.starts_with("cublasLt") ? Part::lt : Part::blas);
  if (cublas == nullptr || cublas->address(routine) != found) return nullptr;

  constexpr auto slots = std::make_index_sequence<most_libraries>();
  if (routine == Routine::cublasCreate_v2)
    return creator_for<Routine::cublasCreate_v2, cublasHandle_t>(cublas, slots);
  if (routine == Routine::cublasLtCreate)
    return creator_for<Routine::cublasLtCreate, cublasLtHandle_t>(cublas, slots);
  void* const library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);  // which is never unloaded
  return library != nullptr ? dlsym(library, name) : nullptr;
}

}  // namespace

extern "C" void* tgblas_stand_in(const char* name, void* found, const void* caller) try {
  void* const ours = name != nullptr && found != nullptr ? stand_in_for(name, found, caller) : nullptr;
  return ours != nullptr ? ours : found;
} catch (const std::exception& exception) {
  report("tgblas_stand_in", exception.what());
  return found;
}

}  // namespace tgblas::shim
