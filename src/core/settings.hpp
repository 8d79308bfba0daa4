// What the user can set. Each setting starts from its environment variable, and is read without a lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace tgblas {

// Which calls tgblas serves, of those that it can.
enum class Mode : std::uint8_t {
  automatic,  // all, except on a chip where the program's cuBLAS is known to be faster
  always,
  off,
};

class Settings {
 public:
  static constexpr std::string_view mode_name = "TGBLAS_MODE";
  static constexpr std::string_view kernel_name = "TGBLAS_KERNEL";
  static constexpr std::string_view scratch_name = "TGBLAS_SCRATCH_MIB";

  // Keeps the default of each variable whose value is bad, and says why.
  std::vector<Error> read_environment();

  // An empty value restores the default.
  MaybeError set(std::string_view name, std::string_view value);

  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] bool allows_tf32() const { return allows_tf32_; }

  // In bytes, for each context.
  [[nodiscard]] std::int64_t scratch_cap() const { return scratch_mib_ << 20; }

  // A pattern of kernel names, or "". It stays valid for as long as the settings do.
  [[nodiscard]] std::string_view kernel() const { return kernel_.load(); }

 private:
  static constexpr std::int64_t default_scratch_mib = 512;

  MaybeError set_mode(std::string_view value);
  MaybeError set_scratch_cap(std::string_view value);
  void set_kernel(std::string_view pattern);

  std::atomic<Mode> mode_ = Mode::automatic;
  std::atomic<const char*> kernel_ = "";
  std::atomic<std::int64_t> scratch_mib_ = default_scratch_mib;
  bool allows_tf32_ = true;

  std::mutex patterns_mutex_;
  std::set<std::string> patterns_;  // every one ever set, because a call may still be using an old one
};

}  // namespace tgblas
