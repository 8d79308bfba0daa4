#include "kernels/table.hpp"

#include <algorithm>
#include <vector>

#include "unit_lists.hpp"

namespace tgblas {

#define TGBLAS_DECLARE_UNIT(name, ...) std::span<const KernelRow> name##_rows();
TGBLAS_UNITS(TGBLAS_DECLARE_UNIT)

namespace {

std::string family_name(const GemmConfig& config) {
  switch (config.family) {
    case Family::simt:
      return "simt";
    case Family::volta:
      return "volta";
    case Family::mma_sync:
      if (config.form == Form::small) return "small";
      if (config.form == Form::direct) return "direct";
      if (config.form == Form::gemv) return "gemv";
      return "mma_sync_sm" + std::to_string(config.arch);
    case Family::hopper:
      if (config.form == Form::fusing) return "hopper_fusing";
      if (config.turned) return "hopper_turned";
      return config.form == Form::gathering ? "hopper_gather" : "hopper";
    case Family::tiny:
      if (is_packed(config)) return "tiny_packed";
      if (uses_tensor_cores(config)) return "tiny_sm" + std::to_string(config.arch);
      return config.arch == 90 ? "tiny_simt_sm90" : "tiny_simt";
  }
  return {};
}

// Tells a row from those that give the same input its usual sums.
std::string_view sum_suffix(const GemmConfig& config) {
  if (config.sum == DataType::f16) return "acc16";
  return config.input == DataType::i8 && config.sum == DataType::f32 ? "acc32f" : "";
}

std::string kernel_name(const GemmConfig& config) {
  const Shape& tile = config.tile;
  std::string name = (config.form == Form::skinny ? "skinny_" : "") + family_name(config);
  name.append("_").append(std::to_string(tile.m) + "x" + std::to_string(tile.n) + "x" +
                          std::to_string(tile.k));
  name.append("_").append(input_name(config)).append(sum_suffix(config));
  name.append(config.grouped ? "_grouped" : "");
  name.append(config.form == Form::interleaved ? "_interleaved" : "");
  name.append(config.a == Major::congruous ? "_n" : "_t").append(config.b == Major::crosswise ? "n" : "t");
  return name;
}

std::vector<Kernel> collect_kernels() {
  std::vector<Kernel> kernels;
  const auto add = [&](std::span<const KernelRow> rows, const CompiledFor& code) {
    for (const KernelRow& row : rows) {
      kernels.push_back({row, static_cast<int>(kernels.size()), kernel_name(row.config), code});
    }
  };
#define TGBLAS_ADD_UNIT(name, ...) add(name##_rows(), {__VA_ARGS__});
  TGBLAS_UNITS(TGBLAS_ADD_UNIT)
  return kernels;
}

// Machine code also runs on later chips of its generation; the driver compiles PTX for any later chip.
bool has_code_for(const CompiledFor& code, int arch) {
  const auto serves = [&](int binary) { return binary / 10 == arch / 10 && binary <= arch; };
  return std::ranges::any_of(code.binaries, serves) || (code.ptx != 0 && code.ptx <= arch);
}

}  // namespace

std::span<const Kernel> kernel_table() {
  static const auto& kernels = *new std::vector(collect_kernels());
  return kernels;
}

bool runs_on(const Kernel& kernel, const DeviceFacts& device) {
  return kernel.config.arch <= device.arch && kernel.shared_bytes <= device.shared_bytes_per_block &&
         has_code_for(kernel.code, device.arch);
}

bool matches(const Kernel& kernel, std::string_view pattern) {
  const std::string_view name = kernel.name;
  return pattern.empty() || name == pattern || (name.starts_with(pattern) && name[pattern.size()] == '_');
}

std::string_view input_name(const GemmConfig& config) {
  if (config.form == Form::emulating) return "f32emu";
  return rounds_to_tf32(config) ? "tf32" : name_of(config.input);
}

}  // namespace tgblas
