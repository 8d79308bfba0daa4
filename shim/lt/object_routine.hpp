// The body of a routine that takes one descriptor or algo, and no handle.
#pragma once

#include "shim/handle_makers.hpp"
#include "shim/lt/attributes.hpp"

namespace tgblas::shim::lt {

// `on_own` returns a MaybeError. A real object goes to its maker, with `arguments` after it.
template <class Object, class Raw, class OnOwn, class... Arguments>
cublasStatus_t own_or_forward(Entry entry, Raw* raw, const OnOwn& on_own, Arguments... arguments) noexcept {
  return without_exceptions(entry.routine, [&] {
    if (raw != nullptr && first_word(raw) == tag_of(Object::kind)) {
      const MaybeError error = on_own();
      return error ? refuse(entry.routine, *error) : CUBLAS_STATUS_SUCCESS;
    }
    const CublasLibrary* maker =
        raw == nullptr || is_own(raw) ? nullptr : maker_of(raw, caller_of(entry).cublas);
    if (maker != nullptr) return maker->call(entry.routine, raw, arguments...);
    return refuse(entry.routine, CUBLAS_STATUS_INVALID_VALUE,
                  "the first argument must come from its own Create or Init routine");
  });
}

template <class Object, class Raw, class Id>
cublasStatus_t set(Entry entry, Raw* raw, Id id, const void* value, std::size_t bytes) noexcept {
  const auto on_own = [&] { return set_attribute(Object::kind, raw, static_cast<int>(id), value, bytes); };
  return own_or_forward<Object>(entry, raw, on_own, id, value, bytes);
}

template <class Object, class Raw, class Id>
cublasStatus_t get(Entry entry, Raw* raw, Id id, void* value, std::size_t bytes,
                   std::size_t* written) noexcept {
  const auto on_own = [&] {
    return get_attribute(Object::kind, raw, static_cast<int>(id), value, bytes, written);
  };
  return own_or_forward<Object>(entry, raw, on_own, id, value, bytes, written);
}

}  // namespace tgblas::shim::lt
