// Which cuBLASLt, if any, a call may be passed on to.
#pragma once

#include <initializer_list>

#include "shim/handle.hpp"

namespace tgblas::shim::lt {

// What follows from the program or library that a call comes from.
struct Caller {
  const CublasLibrary* cublas = nullptr;  // the cuBLASLt that it would have reached without tgblas
  bool is_cublas = false;                 // itself, whose handles and algos are its own business
  bool has_choice = false;                // the process has several cuBLASLts
};

// Takes no lock, except the first time that a program or library calls.
Caller caller_of(Entry entry);

// Makes caller_of() look again if libraries have come or gone. Takes the dynamic loader's lock.
void notice_new_libraries();

// Every descriptor and algo of ours starts with this, plus a number for its kind. The first word of
// cuBLAS's is a small number.
inline constexpr std::uint64_t object_tag = 0xd16b'1a5d'16b1'1700;

inline bool is_own(const void* object) {
  return object != nullptr && first_word(object) >> 8 == object_tag >> 8;
}

// A descriptor on the stack, or a copy, cannot be traced. It is put down to `otherwise`.
const CublasLibrary* maker_of(const void* real_object, const CublasLibrary* otherwise);

// For a routine that takes a handle, which may be cuBLAS's as well as cuBLASLt's.
class Route {
 public:
  Route(Entry entry, const void* handle, std::initializer_list<const void*> descriptors = {});

  [[nodiscard]] Routine routine() const { return routine_; }

  // Null unless one library made the handle and every descriptor.
  [[nodiscard]] const CublasLibrary* cublas() const { return cublas_; }

  // Who is asked for the attributes of a real descriptor that cannot be traced.
  [[nodiscard]] const CublasLibrary* likely_maker() const { return likely_maker_; }

  // The call is none of our business: cublas() gets it as it is, and it is not counted.
  [[nodiscard]] bool passes_through() const { return passes_through_; }

  [[nodiscard]] bool has_handle() const { return has_handle_; }
  [[nodiscard]] cublasStatus_t refuse_handle() const;

 private:
  Routine routine_;
  const CublasLibrary* cublas_ = nullptr;
  const CublasLibrary* likely_maker_ = nullptr;
  bool passes_through_ = false;
  bool has_handle_ = true;
};

}  // namespace tgblas::shim::lt
