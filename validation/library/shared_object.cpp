#include "library/shared_object.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <stdexcept>

#include "build_facts.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {

namespace fs = std::filesystem;

SharedObject::SharedObject(const std::string& what, const std::vector<std::string>& candidates) {
  std::string reasons;
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) {
      link_map* loaded = nullptr;
      path_ = dlinfo(handle_, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name : candidate;
      return;
    }
    reasons += concat("\n  ", dlerror());
  }
  throw std::runtime_error(concat("cannot load ", what, ":", reasons));
}

void* SharedObject::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw CaseFailure(concat(path_, " does not export ", name));
  return address;
}

SharedObject load_tgblas(const std::string& path, bool simulator) {
  // dlopen would look for a bare file name on the library path, and not in the current folder.
  if (!path.empty()) return {"tgblas", {fs::absolute(path).lexically_normal()}};

  const char* file = simulator ? "libtgblas_sim.so" : "libtgblas.so";
  const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed =
      fs::path(build_facts::library_folder).lexically_relative(build_facts::command_folder);
  return {simulator ? "the simulator build of tgblas" : "tgblas",
          {(here / "../shim" / file).lexically_normal(), (here / installed / file).lexically_normal()}};
}

SharedObject load_cublas() {
  std::vector<std::string> candidates;
  for (const fs::path folder : {"", build_facts::toolkit_library_folder, "/usr/local/cuda/lib64"}) {
    for (const char* file : {"libcublas.so.13", "libcublas.so.12"}) candidates.push_back(folder / file);
  }
  return {"cuBLAS (add its folder to LD_LIBRARY_PATH)", candidates};
}

}  // namespace tgblas::validation
