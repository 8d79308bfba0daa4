// A library loaded privately, so that tgblas and cuBLAS can define the same names side by side.
#pragma once

#include <string>
#include <vector>

namespace tgblas::validation {

// Never unloaded: CUDA libraries register work to be done at exit.
class SharedObject {
 public:
  // Loads the first candidate that can be loaded, or throws with the reason for each.
  SharedObject(const std::string& what, const std::vector<std::string>& candidates);

  const std::string& path() const { return path_; }

  // Throws if the library lacks it.
  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

  // The size without symbols of the file that defines `name`: this one, or one that it needs. 0 if none does.
  std::size_t stripped_bytes_with(const char* name) const;

 private:
  void* address_of(const char* name) const;

  void* handle_ = nullptr;
  std::string path_;
};

// `path` if it is not empty. Otherwise the library of this build tree or this installation.
SharedObject load_tgblas(const std::string& path, bool simulator);

// The one that a program would get from the dynamic linker, or else the CUDA Toolkit's.
SharedObject load_cublas();

}  // namespace tgblas::validation
