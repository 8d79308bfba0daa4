#include "shim/lt/route.hpp"

#include <link.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <string_view>

#include "shim/handle_makers.hpp"

namespace tgblas::shim::lt {
namespace {

// A stretch of code, and what is known of it. The list grows at its head and nothing in it is ever
// freed, so readers need no protection.
struct KnownCode {
  std::uintptr_t start = 0;
  std::uintptr_t bytes = 1;  // code that no loaded object holds was made at run time
  Caller caller{};
  unsigned long long loader_changes = 0;
  KnownCode* older = nullptr;
};
constinit std::atomic<KnownCode*> newest = nullptr;
constinit std::atomic<unsigned long long> noticed_changes = 0;

struct Survey {
  KnownCode code;
  int lt_libraries = 0;
};

int survey_object(dl_phdr_info* object, std::size_t /*size*/, void* result) {
  auto& [code, lt_libraries] = *static_cast<Survey*>(result);
  const std::string_view path = object->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.starts_with("libcublasLt")) ++lt_libraries;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || code.start - start >= segment.p_memsz) continue;
    code.start = start;
    code.bytes = segment.p_memsz;
    code.caller.is_cublas = name.starts_with("libcublas");
  }
  return 0;
}

Caller learn_about(const void* address) {
  Survey survey{
      .code = {.start = reinterpret_cast<std::uintptr_t>(address), .loader_changes = noticed_changes}};
  dl_iterate_phdr(survey_object, &survey);
  auto* const code = new KnownCode(survey.code);
  code->caller.cublas = CublasLibrary::for_caller(address, Part::lt);
  code->caller.has_choice = survey.lt_libraries > 1;
  code->older = newest;
  while (!newest.compare_exchange_weak(code->older, code)) {
  }
  return code->caller;
}

// A libcublas and its libcublasLt are two CublasLibrary objects.
bool is_same_library(const CublasLibrary* one, const CublasLibrary* other) {
  return one != nullptr && other != nullptr &&
         one->address(Routine::cublasLtMatmul) == other->address(Routine::cublasLtMatmul);
}

}  // namespace

Caller caller_of(Entry entry) {
  if (const CublasLibrary* running = CublasLibrary::running()) return {.cublas = running, .is_cublas = true};
  const auto address = reinterpret_cast<std::uintptr_t>(entry.caller);
  const unsigned long long changes = noticed_changes;
  for (const KnownCode* code = newest; code != nullptr && code->loader_changes == changes;
       code = code->older) {
    if (address - code->start < code->bytes) return code->caller;
  }
  return learn_about(entry.caller);
}

void notice_new_libraries() {
  const auto note = [](dl_phdr_info* object, std::size_t /*size*/, void* /*unused*/) {
    noticed_changes = object->dlpi_adds + object->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(note, nullptr);
}

const CublasLibrary* maker_of(const void* real_object, const CublasLibrary* otherwise) {
  const CublasLibrary* maker = remembered_maker(real_object);
  return maker != nullptr ? maker : otherwise;
}

Route::Route(Entry entry, const void* handle, std::initializer_list<const void*> descriptors)
    : routine_(entry.routine) {
  const Caller caller = caller_of(entry);
  cublas_ = likely_maker_ = caller.cublas;
  passes_through_ = caller.is_cublas && cublas_ != nullptr;
  if (passes_through_) return;

  if (handle == nullptr) {
    has_handle_ = false;
  } else if (first_word(handle) == OwnHandle::own_tag) {
    cublas_ = nullptr;
  } else {
    cublas_ = likely_maker_ = maker_of(handle, caller.cublas);
    has_handle_ = cublas_ != nullptr;
  }
  const auto is_foreign = [&](const void* object) {
    return object != nullptr && (is_own(object) || !is_same_library(maker_of(object, cublas_), cublas_));
  };
  if (std::ranges::any_of(descriptors, is_foreign)) cublas_ = nullptr;
  passes_through_ = !has_handle_ && cublas_ != nullptr;
}

cublasStatus_t Route::refuse_handle() const {
  return refuse(routine_, CUBLAS_STATUS_NOT_INITIALIZED,
                "lightHandle must come from cublasLtCreate or cublasCreate");
}

}  // namespace tgblas::shim::lt
