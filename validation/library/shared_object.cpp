#include "library/shared_object.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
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

// Stripping removes what follows the last segment, but for a table of sections of about 2 KB.
std::size_t SharedObject::stripped_bytes_with(const char* name) const {
  Dl_info file{};
  const void* const address = dlsym(handle_, name);
  if (address == nullptr || dladdr(address, &file) == 0) return 0;
  std::ifstream elf(file.dli_fname, std::ios::binary);
  Elf64_Ehdr header{};
  elf.read(reinterpret_cast<char*>(&header), sizeof(header));
  std::vector<Elf64_Phdr> segments(header.e_phnum);
  elf.seekg(static_cast<std::streamoff>(header.e_phoff));
  elf.read(reinterpret_cast<char*>(segments.data()),
           static_cast<std::streamsize>(segments.size() * sizeof(Elf64_Phdr)));
  if (!elf) throw std::runtime_error(concat("cannot read ", file.dli_fname));
  std::size_t end = 0;
  for (const Elf64_Phdr& segment : segments) end = std::max(end, segment.p_offset + segment.p_filesz);
  return end;
}

SharedObject load_tgblas(const std::string& path, bool simulator) {
  // dlopen would look for a bare file name on the library path, and not in the current folder.
  if (!path.empty()) return {"tgblas", {fs::absolute(path).lexically_normal()}};

  const char* file = simulator ? "libtgblas_sim.so" : "libtgblas.so";
  const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed =
      fs::path(build_facts::library_folder).lexically_relative(build_facts::command_folder);
  return {simulator ? "the simulator build of tgblas (configure with -Dsimulator=enabled)" : "tgblas",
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
