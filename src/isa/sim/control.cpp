#include "control.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "machine/device.hpp"

namespace tgblas::isa::sim {
namespace {

constexpr int kib = 1024;
constexpr int sm_count = 4;  // so few that a persistent kernel loops on a small problem
constexpr std::array<DeviceFacts, 5> chips{{
    {70, sm_count, 96 * kib, 96 * kib},
    {75, sm_count, 64 * kib, 64 * kib},
    {80, sm_count, 163 * kib, 164 * kib},
    {86, sm_count, 99 * kib, 100 * kib},
    {90, sm_count, 227 * kib, 228 * kib, sm_count, sm_count - sm_count % 3},
}};
constexpr const char* chip_list = "70, 75, 80, 86 or 90";

const DeviceFacts* find_chip(int arch) {
  for (const DeviceFacts& chip : chips) {
    if (chip.arch == arch) return &chip;
  }
  return nullptr;
}

// An unset or empty variable leaves `value` as it is.
template <class Integer>
bool read_variable(const char* name, Integer& value) {
  const char* found = std::getenv(name);
  const std::string_view text = found == nullptr ? "" : found;
  if (text.empty()) return true;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end();
}

Error bad_variable(const char* name, const char* expected) {
  const char* found = std::getenv(name);
  return {ErrorKind::no_device,
          std::string(name) + " is '" + (found == nullptr ? "" : found) + "', but must be " + expected};
}

struct Process {
  std::mutex mutex;
  std::uint64_t context_id = 0;
  Settings settings;
  MaybeError error;

  Process() { read_environment(); }

  void read_environment() {
    ++context_id;
    settings = {};
    error.reset();
    Settings wanted;
    if (!read_variable("TGBLAS_SIM_ARCH", wanted.arch) || find_chip(wanted.arch) == nullptr) {
      error = bad_variable("TGBLAS_SIM_ARCH", chip_list);
    } else if (!read_variable("TGBLAS_SIM_SEED", wanted.seed)) {
      error = bad_variable("TGBLAS_SIM_SEED", "a whole number from 0 up");
    } else {
      settings = wanted;
    }
  }
};

// Never destroyed: the program's static destructors may still launch.
Process& process() {
  static auto& instance = *new Process;
  return instance;
}

Settings current_settings() {
  const std::scoped_lock lock(process().mutex);
  return process().settings;
}

}  // namespace

MaybeError current_device(Device& device) {
  Process& state = process();
  const std::scoped_lock lock(state.mutex);
  if (state.error) return state.error;
  device = {state.context_id, *find_chip(state.settings.arch), state.settings.seed};
  return {};
}

HostThread& this_host_thread() {
  thread_local HostThread host_thread;
  return host_thread;
}

MaybeError configure(const Settings& settings) {
  if (find_chip(settings.arch) == nullptr) {
    return Error{ErrorKind::invalid_value, "the simulator plays chip " + std::string(chip_list) + ", not " +
                                               std::to_string(settings.arch)};
  }
  Process& state = process();
  const std::scoped_lock lock(state.mutex);
  ++state.context_id;
  state.settings = settings;
  state.error.reset();
  return {};
}

void configure_from_environment() {
  const std::scoped_lock lock(process().mutex);
  process().read_environment();
}

ScopedSettings::ScopedSettings(const Settings& settings) : outer_(current_settings()) {
  if (const MaybeError error = configure(settings)) throw std::invalid_argument(error->message);
}

ScopedSettings::~ScopedSettings() { configure(outer_); }

ScopedGlobalRanges::ScopedGlobalRanges(std::vector<GlobalRange> ranges)
    : ranges_(std::move(ranges)), outer_(std::exchange(this_host_thread().allowed_ranges, &ranges_)) {}

ScopedGlobalRanges::~ScopedGlobalRanges() { this_host_thread().allowed_ranges = outer_; }

BankConflicts last_bank_conflicts() { return this_host_thread().last_conflicts; }

}  // namespace tgblas::isa::sim
