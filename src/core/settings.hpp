// What the user can set. Each setting starts from its environment variable, and is read without a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/setting_table.hpp"

namespace tgblas {

// Which calls tgblas serves, of those that it can.
enum class Mode : std::uint8_t {
  automatic,  // all, except on a chip where the program's cuBLAS is known to be faster
  always,
  off,
};

class Settings {
 public:
  Settings();

  struct Ignored {
    std::string variable;
    Error error;
  };

  // Keeps the default of each variable whose value is bad, and says why. Also finds mistyped names.
  std::vector<Ignored> read_environment();

  // An empty value restores the default.
  MaybeError set(std::string_view name, std::string_view value);

  [[nodiscard]] Mode mode() const { return static_cast<Mode>(number(Setting::mode)); }
  [[nodiscard]] bool allows_tf32() const { return is_on(Setting::tf32_override); }
  [[nodiscard]] bool fast_f32() const { return is_on(Setting::fast_f32) || is_on(Setting::emulate_f32); }
  [[nodiscard]] bool batch_invariant() const { return is_on(Setting::batch_invariant); }

  // Whether calls are reported, traced or verified.
  [[nodiscard]] bool observes() const {
    return is_on(Setting::report) || is_on(Setting::trace) || is_on(Setting::verify);
  }

  // In bytes, for each context.
  [[nodiscard]] std::int64_t scratch_cap() const { return number(Setting::scratch_mib) << 20; }

  // A pattern of kernel names, or "".
  [[nodiscard]] std::string_view kernel() const { return text(Setting::kernel); }

  // A flag is 1, or a text is not empty.
  [[nodiscard]] bool is_on(Setting setting) const { return number(setting) != 0; }

  // As it was given, or "". It stays valid for as long as the settings do.
  [[nodiscard]] const char* text(Setting setting) const {
    return values_[static_cast<std::size_t>(setting)].text;
  }

 private:
  struct Value {
    std::atomic<std::int64_t> number = 0;
    std::atomic<const char*> text = "";
  };

  [[nodiscard]] std::int64_t number(Setting setting) const {
    return values_[static_cast<std::size_t>(setting)].number;
  }

  std::array<Value, setting_table.size()> values_;
  std::mutex texts_mutex_;
  std::set<std::string> texts_;  // every one ever set, because a call may still be using an old one
};

}  // namespace tgblas
