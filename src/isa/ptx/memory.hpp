// Plain loads and stores of 1 to 16 bytes, each aligned to its size.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// The start of the block's shared memory, on a 1024-byte boundary.
TG_DEVICE SharedAddress shared_base() {
  extern __shared__ __align__(1024) unsigned char shared_memory[];
  return static_cast<SharedAddress>(__cvta_generic_to_shared(shared_memory));
}

namespace detail {

// The compiler keeps an access whole only when it has a built-in type.
template <class T>
using Carrier = std::conditional_t<sizeof(T) == 16, uint4, std::conditional_t<sizeof(T) == 8, uint2, T>>;

template <class To, class From>
TG_DEVICE To same_bits(const From& from) {
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <class T>
TG_DEVICE T load(const void* address) {
  const Carrier<T> value = *static_cast<const Carrier<T>*>(address);
  return same_bits<T>(value);
}

template <class T>
TG_DEVICE void store(void* address, const T& value) {
  *static_cast<Carrier<T>*>(address) = same_bits<Carrier<T>>(value);
}

}  // namespace detail

// Without the hint, a pointer that was itself loaded from memory gets slower, generic instructions.
template <class T>
TG_DEVICE T load_global(const void* address) {
  __builtin_assume(__isGlobal(address));
  return detail::load<T>(address);
}

// The same, and L2 fetches the 256 bytes around them, which others are about to load. Older chips only load.
TG_DEVICE Words<16> load_global_widely(const void* address) {
#if __CUDA_ARCH__ >= 800
  Words<16> words;
  asm volatile("ld.global.L2::256B.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "l"(address)
               : "memory");
  return words;
#else
  return load_global<Words<16>>(address);
#endif
}

template <class T>
TG_DEVICE void store_global(void* address, const T& value) {
  __builtin_assume(__isGlobal(address));
  detail::store(address, value);
}

template <class T>
TG_DEVICE T load_shared(SharedAddress address) {
  return detail::load<T>(__cvta_shared_to_generic(address));
}

template <class T>
TG_DEVICE void store_shared(SharedAddress address, const T& value) {
  detail::store(__cvta_shared_to_generic(address), value);
}

}  // namespace tgblas::isa
