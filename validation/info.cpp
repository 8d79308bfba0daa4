#include "info.hpp"

#include <cublas_v2.h>
#include <tgblas/tgblas.h>

#include <array>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include "library/libraries.hpp"
#include "library/shared_object.hpp"
#include "machine/machine.hpp"
#include "support/arguments.hpp"
#include "support/text.hpp"

// The library's function of this name, with the type that its header gives it.
#define FUNCTION(library, name) (library).function<decltype(name)>(#name)

namespace tgblas::validation {
namespace {

constexpr const char* help = R"(Usage: tgblas info [OPTION]...

Shows the GPU, the driver, the kernels that are built for it, the cuBLAS that is found, and the settings.

  --kernels    name every kernel, as TGBLAS_KERNEL takes them
  --simulator  show the simulator's library
  --help, --version
)";

// What is missing or broken is part of the answer, and does not end the command.
template <class Describe>
void show(const char* subject, const Describe& describe) {
  std::string text;
  try {
    text = describe();
  } catch (const std::runtime_error& error) {
    text = error.what();
  }
  std::cout << left(subject, 9) << text << '\n';
}

// The driver's own number comes from NVML.
std::string describe_driver() {
  int cuda = 0;
  try {
    SharedObject("the driver", {"libcuda.so.1"}).function<int(int*)>("cuDriverGetVersion")(&cuda);
  } catch (const std::runtime_error&) {
    return "none found";
  }
  const std::string serves = concat("for CUDA ", cuda / 1000, '.', cuda % 1000 / 10);
  try {
    const SharedObject nvml("NVML", {"libnvidia-ml.so.1"});
    std::array<char, 80> version{};
    nvml.function<int()>("nvmlInit_v2")();
    const int status =
        nvml.function<int(char*, unsigned)>("nvmlSystemGetDriverVersion")(version.data(), version.size());
    return concat(status == 0 ? concat(version.data(), ", ") : "", serves);
  } catch (const std::runtime_error&) {
    return concat("version unknown, ", serves);
  }
}

std::string describe_cublas() {
  const SharedObject cublas = load_cublas();
  const auto part = [&](libraryPropertyType type) {
    int value = 0;
    FUNCTION(cublas, cublasGetProperty)(type, &value);
    return value;
  };
  return concat(part(MAJOR_VERSION), '.', part(MINOR_VERSION), '.', part(PATCH_LEVEL), " from ",
                cublas.path(), " (under `tgblas run`, a program keeps its own)");
}

// Without a device to ask, it lists all that are built.
std::string describe_kernels(const SharedObject& tgblas, bool has_device, bool names_each) {
  struct Family {
    std::size_t kernels = 0;
    std::set<std::string> types;
  };
  std::map<std::string, Family> families;
  std::string lines;
  int built = 0;
  int usable = 0;
  for (; const tgblas_kernel_info* kernel = FUNCTION(tgblas, tgblas_kernel)(built); ++built) {
    if (has_device && FUNCTION(tgblas, tgblas_kernel_runs_here)(built) == 0) continue;
    ++usable;
    Family& family = families[family_of(kernel->name)];
    ++family.kernels;
    family.types.insert(kernel->input_type);
    if (names_each) lines += concat("\n  ", kernel->name);
  }
  if (!names_each) {
    for (const auto& [name, family] : families) {
      lines += concat("\n  ", left(name, 24), right(std::to_string(family.kernels), 4));
      for (const std::string& type : family.types) lines += ' ' + type;
    }
  }
  return concat(built, " built", has_device ? concat(", of which ", usable, " run on this device") : "",
                lines);
}

std::string describe_settings(const Settings& settings) {
  std::string text;
  for (std::size_t index = 0; index < setting_table.size(); ++index) {
    const std::string value = settings.text(static_cast<Setting>(index));
    if (!value.empty())
      text += concat(text.empty() ? "" : " ", setting_table[index].name, '=', shell_quoted(value));
  }
  return text.empty() ? "the defaults" : text;
}

SharedObject choose_tgblas(bool& simulator) {
  try {
    return load_tgblas("", simulator);
  } catch (const std::runtime_error&) {
    if (simulator || gpu_is_installed()) throw;
    simulator = true;  // The build may have nothing else.
    return load_tgblas("", simulator);
  }
}

}  // namespace

int info_command(const std::vector<std::string>& words, const Settings& settings) {
  const Arguments arguments(words, {"--help", "--kernels", "--simulator"}, {}, 0);
  if (arguments.has("--help")) {
    std::cout << help;
    return 0;
  }
  bool simulator = arguments.has("--simulator");
  const SharedObject tgblas = choose_tgblas(simulator);
  show("tgblas", [&] { return concat(FUNCTION(tgblas, tgblas_version)(), " from ", tgblas.path()); });
  std::unique_ptr<Machine> gpu;
  show("GPU", [&] {
    gpu = open_gpu();
    return gpu ? gpu->name() : "none found";
  });
  if (simulator) show("simulator", [] { return open_host()->name(); });
  show("driver", describe_driver);
  show("cuBLAS", describe_cublas);
  show("settings", [&] { return describe_settings(settings); });
  show("kernels", [&] { return describe_kernels(tgblas, simulator || gpu, arguments.has("--kernels")); });
  return 0;
}

}  // namespace tgblas::validation
