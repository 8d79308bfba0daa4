// Plain loads and stores. Global memory is the host's.
#pragma once

#include <cstring>

#include "kernel.hpp"

namespace tgblas::isa {

namespace sim {

// Each checks one access, and returns where its bytes are.
const void* global_to_load(const void* address, int bytes);
void* global_to_store(void* address, int bytes);
const void* shared_to_load(SharedAddress address, int bytes);
void* shared_to_store(SharedAddress address, int bytes);

template <class T>
T value_at(const void* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return value;
}

}  // namespace sim

SharedAddress shared_base();

template <class T>
TG_DEVICE T load_global(const void* address) {
  return sim::value_at<T>(sim::global_to_load(address, bytes_of<T>));
}

TG_DEVICE Words<16> load_global_widely(const void* address) { return load_global<Words<16>>(address); }

template <class T>
TG_DEVICE void store_global(void* address, const T& value) {
  std::memcpy(sim::global_to_store(address, bytes_of<T>), &value, sizeof value);
}

template <class T>
TG_DEVICE T load_shared(SharedAddress address) {
  return sim::value_at<T>(sim::shared_to_load(address, bytes_of<T>));
}

template <class T>
TG_DEVICE void store_shared(SharedAddress address, const T& value) {
  std::memcpy(sim::shared_to_store(address, bytes_of<T>), &value, sizeof value);
}

}  // namespace tgblas::isa
