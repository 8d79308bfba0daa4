// libtgblas_dlsym.so. A program that opens cuBLAS by name, and asks that library for each routine, goes
// round a preload. So `tgblas run` also preloads this dlsym, which lets tgblas answer for its routines.
//
// The loader's own hook, LD_AUDIT, would make it fix the size of thread-local storage too early, and then
// programs with jemalloc or a sanitizer fail to start.
//
// This runs in every process, even before a sanitizer is ready, so it calls nothing that one may replace.
#include <dlfcn.h>

#include <atomic>
#include <initializer_list>

#include "tgblas/tgblas.h"

// Absent if a process has dropped libtgblas from LD_PRELOAD.
#pragma weak tgblas_stand_in

namespace {

using Dlsym = void*(void*, const char*) noexcept;

Dlsym* next_dlsym() {
  static constinit std::atomic<Dlsym*> known = nullptr;
  // By version, because asking dlsym would come back here. The last two are x86-64's and AArch64's first.
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (known != nullptr) break;
    known = reinterpret_cast<Dlsym*>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return known;
}

bool is_cublas_name(const char* name) {
  for (const char* start = "cublas"; *start != '\0'; ++start, ++name) {
    if (*name != *start) return false;
  }
  return true;
}

}  // namespace

extern "C" void* dlsym(void* handle, const char* name) noexcept {
  // dlsym finds RTLD_NEXT and RTLD_DEFAULT from its return address, so this must compile to a jump.
  // meson.build sees to it, and a test checks.
  if (handle == RTLD_NEXT || handle == RTLD_DEFAULT || !is_cublas_name(name) || &tgblas_stand_in == nullptr) {
    return next_dlsym()(handle, name);
  }
  void* const found = next_dlsym()(handle, name);
  return found == nullptr ? nullptr : tgblas_stand_in(name, found, __builtin_return_address(0));
}
