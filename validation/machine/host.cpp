// The simulator's machine. Its calls finish before they return, so there is nothing to wait for.
#include <glob.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "judge/inspect.hpp"
#include "machine/machine.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

class HostGraph final : public Graph {
 public:
  explicit HostGraph(std::function<void()> calls) : calls_(std::move(calls)) {}
  void launch() const override { calls_(); }

 private:
  std::function<void()> calls_;
};

class Host final : public Machine {
 public:
  std::string name() const override {
    const char* arch = std::getenv("TGBLAS_SIM_ARCH");
    return arch != nullptr && *arch != '\0' ? concat("the CPU simulator, as sm_", arch) : "the CPU simulator";
  }

  Stream stream() const override { return nullptr; }

  std::size_t free_bytes() const override {
    return static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE));
  }

  Memory allocate(std::size_t bytes) override {
    void* memory = nullptr;
    if (posix_memalign(&memory, 256, bytes) != 0) throw OutOfMemory(concat("no room for ", bytes, " bytes"));
    return {memory, [](void* allocated) { std::free(allocated); }};
  }

  Fence allocate_fenced(std::size_t bytes) override {
    constexpr std::size_t unit = 1 << 20;  // whole pages of any size
    const std::size_t usable = (bytes + unit - 1) / unit * unit;
    void* const start = mmap(nullptr, usable + unit, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw OutOfMemory(concat("no room for ", bytes, " bytes"));
    Fence fence(static_cast<std::byte*>(start) + usable, [=](std::byte*) { munmap(start, usable + unit); });
    if (mprotect(start, usable, PROT_READ | PROT_WRITE) != 0)
      throw OutOfMemory(concat("no room for ", bytes, " bytes"));
    return fence;
  }

  void upload(void* destination, const void* source, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(destination, source, bytes);
  }

  void fill(const Contents& contents) override {
    for (std::int64_t index = 0; index < contents.matrix.indices(); ++index) fill_element(contents, index);
  }

  Tally inspect(const Inspection& inspection) override {
    Tally tally;
    for (std::int64_t index = 0; index < inspection.c.matrix.indices(); ++index)
      inspect_element(inspection, index, tally);
    return tally;
  }

  void wait() override {}
  void launch_plain_kernel() override {}

  std::unique_ptr<Graph> capture(const std::function<void()>& enqueue) override {
    return std::make_unique<HostGraph>(enqueue);
  }

  std::vector<double> time(const std::vector<const Graph*>& sequence) override {
    std::vector<double> seconds;
    for (const Graph* graph : sequence) {
      const auto start = std::chrono::steady_clock::now();
      graph->launch();
      seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return seconds;
  }
};

}  // namespace

std::unique_ptr<Machine> open_host() { return std::make_unique<Host>(); }

bool gpu_is_installed() {
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    if (*visible == '\0' || std::string_view(visible) == "-1") return false;
  }
  glob_t device_files{};
  const bool found = glob("/dev/nvidia[0-9]*", 0, nullptr, &device_files) == 0;
  globfree(&device_files);
  return found;
}

}  // namespace tgblas::validation
