#include "shim/observe/surroundings.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "shim/process.hpp"
#include "shim/status.hpp"

namespace tgblas::shim {
namespace {

// By the clock that stamps files.
timespec now() noexcept {
  timespec time{};
  clock_gettime(CLOCK_REALTIME_COARSE, &time);
  return time;
}

const timespec loaded_at = now();
const pid_t loaded_in = getpid();

bool is_launched() { return settings().is_on(Setting::run); }

bool launcher_listens() {
  return is_launched() && std::string_view(settings().text(Setting::run)) != no_run_log;
}

bool parent_has_tgblas() {
  std::FILE* const maps = std::fopen(("/proc/" + std::to_string(getppid()) + "/maps").c_str(), "re");
  if (maps == nullptr) return false;
  bool found = false;
  for (std::array<char, 4096> line{}; !found && std::fgets(line.data(), line.size(), maps) != nullptr;) {
    found = std::string_view(line.data()).find("/libtgblas") != std::string_view::npos;
  }
  std::fclose(maps);
  return found;
}

bool is_first_of_its_run() { return getpid() == loaded_in && !parent_has_tgblas(); }

bool has_loaded(std::string_view start_of_name) {
  const auto is_it = [](dl_phdr_info* object, std::size_t /*size*/, void* start) {
    const std::string_view path = object->dlpi_name;
    return path.substr(path.rfind('/') + 1).starts_with(*static_cast<std::string_view*>(start)) ? 1 : 0;
  };
  return dl_iterate_phdr(is_it, &start_of_name) != 0;
}

}  // namespace

std::string this_process() {
  std::string name = std::string(program_invocation_short_name) + " (pid " + std::to_string(getpid());
  for (const char* variable : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) return name + ", rank " + rank + ")";
  }
  return name + ")";
}

// The launcher empties the file, so whatever is in it is from this run.
bool is_from_an_earlier_run(const timespec& written) {
  return !is_launched() && is_first_of_its_run() &&
         std::pair(written.tv_sec, written.tv_nsec) < std::pair(loaded_at.tv_sec, loaded_at.tv_nsec);
}

void tell_launcher(RunEvent event) {
  if (!launcher_listens()) return;
  const int log = open(settings().text(Setting::run), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW);
  if (log < 0) return;  // This process has outlived the launcher.
  [[maybe_unused]] const ssize_t written = write(log, &event, sizeof event);
  close(log);
}

void explain_silence() {
  RunEvent event = has_loaded("libcuda.so") ? RunEvent::only_cuda : RunEvent::no_cuda;
  if (has_loaded("libcublas")) event = RunEvent::idle_cublas;
  if (launcher_listens()) {
    tell_launcher(event);
  } else if (is_first_of_its_run() || (event == RunEvent::idle_cublas && getpid() == loaded_in)) {
    const char* const remedy =
        event == RunEvent::idle_cublas ? ", or finds cuBLAS with dlopen, which takes `tgblas run`" : "";
    report("nothing was intercepted in " + this_process(), std::string(likely_cause(event)) + remedy);
  }
}

}  // namespace tgblas::shim
