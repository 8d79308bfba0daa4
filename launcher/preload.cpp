#include "launcher/preload.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "launcher/environment.hpp"

namespace tgblas::launcher {
namespace {

namespace fs = std::filesystem;

constexpr const char* gpu_library = "libtgblas.so." TGBLAS_ABI;
constexpr const char* simulator_library = "libtgblas_sim.so." TGBLAS_ABI;
constexpr const char* dlsym_library = "libtgblas_dlsym.so";

// The loader splits LD_PRELOAD at the first two and expands the third, and has no way to escape them.
bool loader_would_misread(const fs::path& path) {
  return path.native().find_first_of(" :$") != std::string::npos;
}

// Whoever could write there could put code into the user's programs.
bool make_private_folder(const fs::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat found{};
  return lstat(folder.c_str(), &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == geteuid() &&
         (found.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// The folder, or a link to it. The link stays, because the command's children may outlive the command.
fs::path plain_path_to(const fs::path& folder) {
  if (!loader_would_misread(folder)) return folder;
  for (const fs::path base : {variable("TMPDIR"), std::string("/tmp"), variable("XDG_RUNTIME_DIR")}) {
    const fs::path links = base / ("tgblas-" + std::to_string(geteuid()));
    if (!base.is_absolute() || loader_would_misread(base) || !make_private_folder(links)) continue;
    fs::path link = links / std::to_string(std::hash<std::string>{}(folder));
    std::error_code error;
    fs::create_directory_symlink(folder, link, error);  // An earlier run may have made it.
    if (fs::read_symlink(link, error) == folder) return link;
  }
  throw std::runtime_error(
      "LD_PRELOAD cannot name " + folder.native() +
      ", and there is nowhere to put a link to it: set TMPDIR to a folder without spaces");
}

// Empty if no folder has it.
fs::path find_library(const std::vector<fs::path>& folders, const char* file) {
  const auto found =
      std::ranges::find_if(folders, [&](const fs::path& folder) { return fs::exists(folder / file); });
  return found != folders.end() ? plain_path_to(fs::canonical(*found)) / file : "";
}

fs::path require_library(const std::vector<fs::path>& folders, const char* file) {
  fs::path path = find_library(folders, file);
  if (path.empty())
    throw std::runtime_error(std::string("there is no ") + file + " in " + folders.back().native());
  return path;
}

// A build without the GPU's library falls back on the simulator's, but only where no program can have a GPU.
fs::path choose_library(const std::vector<fs::path>& folders, bool simulator) {
  const bool can_only_simulate = find_library(folders, gpu_library).empty() &&
                                 !find_library(folders, simulator_library).empty() &&
                                 !fs::exists("/dev/nvidiactl") && !fs::exists("/dev/dxg");
  return require_library(folders, simulator || can_only_simulate ? simulator_library : gpu_library);
}

std::vector<std::string> split_preloads(std::string_view list) {
  std::vector<std::string> paths;
  while (!list.empty()) {
    const std::string_view path = list.substr(0, list.find_first_of(" :"));
    if (!path.empty()) paths.emplace_back(path);
    list.remove_prefix(std::min(path.size() + 1, list.size()));
  }
  return paths;
}

bool is_named(const fs::path& path, std::string_view start) {
  return path.filename().native().starts_with(start);
}

}  // namespace

void add_preloads(const std::vector<fs::path>& folders, bool simulator) {
  std::vector<std::string> paths = split_preloads(variable("LD_PRELOAD"));
  const auto first_named = [&](std::string_view start) {
    return std::ranges::find_if(paths, [&](const std::string& path) { return is_named(path, start); });
  };
  // After the user's, since a sanitizer or a profiler must come first, but ahead of a cuBLAS among them.
  if (first_named("libtgblas.so") == paths.end() && first_named("libtgblas_sim.so") == paths.end()) {
    paths.insert(first_named("libcublas"), choose_library(folders, simulator));
  }
  if (first_named(dlsym_library) == paths.end()) paths.push_back(require_library(folders, dlsym_library));

  std::string list;
  for (const std::string& path : paths) list += (list.empty() ? "" : ":") + path;
  set_variable("LD_PRELOAD", list);

  // A program that links ASan refuses to start behind any preload. Ours replace nothing that it watches.
  const std::string asan_options = variable("ASAN_OPTIONS");
  if (asan_options.find("verify_asan_link_order") == std::string::npos) {
    set_variable("ASAN_OPTIONS",
                 asan_options + (asan_options.empty() ? "" : ":") + "verify_asan_link_order=0");
  }
}

}  // namespace tgblas::launcher
