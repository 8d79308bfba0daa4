// dlsym(RTLD_NEXT) would miss a cuBLAS that was loaded privately, as PyTorch's is, and would not tell
// two versions apart. So the search starts from the caller, and then tries everything that is loaded.
#include "shim/cublas_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tgblas::shim {
namespace {

// The path of a loaded object, which is "" for the main program.
using Path = std::string;

void* open_if_loaded(const Path& path) {
  return dlopen(path.empty() ? nullptr : path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

// Leaves no error behind for the program's next dlerror().
void* find_symbol(void* object, const char* name) {
  void* const address = dlsym(object, name);
  if (address == nullptr) dlerror();
  return address;
}

bool is_named_like_cublas(std::string_view path) {
  return path.substr(path.rfind('/') + 1).starts_with("libcublas");
}

std::optional<Path> object_holding(const void* address) {
  Dl_info info{};
  void* object = nullptr;
  if (dladdr1(address, &info, &object, RTLD_DL_LINKMAP) == 0) return std::nullopt;
  return static_cast<link_map*>(object)->l_name;
}

// Among the object itself and what it depends on.
std::optional<Path> cublas_seen_from(const Path& path, Part part) {
  void* const object = open_if_loaded(path);
  if (object == nullptr) return std::nullopt;
  auto found = object_holding(find_symbol(object, mark_of_usable_cublas(part)));
  dlclose(object);
  // Another preloaded wrapper may have the mark too, and would send our calls back to us.
  return found && is_named_like_cublas(*found) ? found : std::nullopt;
}

std::vector<Path> objects_named_like_cublas() {
  std::vector<Path> paths;
  const auto collect = [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
    if (is_named_like_cublas(object->dlpi_name)) {
      static_cast<std::vector<Path>*>(found)->emplace_back(object->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(collect, &paths);
  return paths;
}

const CublasLibrary* keep(const Path& path) {
  struct Kept {
    std::mutex mutex;
    std::map<void*, CublasLibrary> by_loader_handle;
  };
  static auto& kept = *new Kept;  // never destroyed: static destructors may still use their handles

  void* const loader_handle = open_if_loaded(path);  // and never closed
  if (loader_handle == nullptr) return nullptr;
  // Before our lock is taken: a library's constructor calls us while it holds the loader's.
  const CublasLibrary library(loader_handle);
  const std::scoped_lock lock(kept.mutex);
  return &kept.by_loader_handle.try_emplace(loader_handle, library).first->second;
}

}  // namespace

CublasLibrary::CublasLibrary(void* loader_handle) {
  std::ranges::transform(routine_names, addresses_.begin(),
                         [&](const char* name) { return find_symbol(loader_handle, name); });
}

const CublasLibrary* CublasLibrary::for_caller(const void* caller, Part part) {
  std::vector<Path> viewpoints = objects_named_like_cublas();
  if (viewpoints.empty()) return nullptr;
  if (const auto calling_object = object_holding(caller))
    viewpoints.insert(viewpoints.begin(), *calling_object);
  for (const Path& viewpoint : viewpoints) {
    if (const auto path = cublas_seen_from(viewpoint, part)) return keep(*path);
  }
  return nullptr;
}

}  // namespace tgblas::shim
