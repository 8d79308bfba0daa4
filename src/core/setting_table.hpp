// Every setting, once. The library, tgblas_set and the options of `tgblas run` all follow this table.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tgblas {

// In the order of the table.
enum class Setting : std::uint8_t {
  mode,
  kernel,
  scratch_mib,
  fast_f32,
  batch_invariant,
  report,
  trace,
  verify,
  tf32_override,
  emulate_f32,
  sim_arch,
  sim_seed,
  run,
};

enum class SettingKind : std::uint8_t {
  flag,    // 0 or 1
  choice,  // one of the words in `rule`, held as its index
  amount,  // a whole number from 0 to `most`
  text,
  nvidia,     // a flag of cuBLAS's. Any other value counts as none, and is cuBLAS's to complain of
  simulator,  // src/isa/sim reads it, and refuses to run on a bad value
};

struct SettingRow {
  std::string_view name;
  SettingKind kind;
  std::string_view option{};   // of `tgblas run`
  std::string_view operand{};  // the option's; none for a flag
  std::string_view meaning{};
  std::string_view rule = "0 or 1";
  std::int64_t initial = 0;
  std::int64_t most = 0;
};

inline constexpr std::array<SettingRow, 13> setting_table{{
    {"TGBLAS_MODE", SettingKind::choice, "--mode", "MODE", "which calls to serve: auto, always or off",
     "auto, always or off"},
    {"TGBLAS_KERNEL", SettingKind::text, "--kernel", "NAME", "run only the kernels whose names start so"},
    {"TGBLAS_SCRATCH_MIB", SettingKind::amount, "--scratch-mib", "N",
     "the most device memory to hold in a context (default 512)", "a whole number of MiB from 0 to 1048576",
     512, 1 << 20},
    {"TGBLAS_FAST_F32", SettingKind::flag, "--fast-f32", "",
     "multiply f32 on tensor cores, in parts, at no loss of accuracy"},
    {"TGBLAS_BATCH_INVARIANT", SettingKind::flag, "--batch-invariant", "",
     "give a column of C the same bits whatever n and the batch are"},
    {"TGBLAS_REPORT", SettingKind::flag, "--report", "", "at exit, print what was served and forwarded"},
    {"TGBLAS_TRACE", SettingKind::text, "--trace", "FILE",
     "record each distinct GEMM, for `tgblas bench` and `tgblas validate`"},
    {"TGBLAS_VERIFY", SettingKind::flag, "--verify", "",
     "compare the first calls of each shape with the program's cuBLAS"},
    {.name = "NVIDIA_TF32_OVERRIDE", .kind = SettingKind::nvidia, .initial = 1},
    {"CUBLAS_EMULATE_SINGLE_PRECISION", SettingKind::nvidia},
    {"TGBLAS_SIM_ARCH", SettingKind::simulator},
    {"TGBLAS_SIM_SEED", SettingKind::simulator},
    {"TGBLAS_RUN", SettingKind::text},  // set by `tgblas run`; see core/run_log.hpp
}};

constexpr const SettingRow& row_of(Setting setting) {
  return setting_table[static_cast<std::size_t>(setting)];
}

static_assert(&row_of(Setting::run) == &setting_table.back());

// Null for a name that is not in the table.
constexpr const SettingRow* find_setting(std::string_view name) {
  const auto* const row = std::ranges::find(setting_table, name, &SettingRow::name);
  return row == setting_table.end() ? nullptr : row;
}

}  // namespace tgblas
