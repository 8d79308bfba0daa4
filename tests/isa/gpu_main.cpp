// Runs the instruction tests on an sm_90 GPU, and prints a line for each. A fault spoils the CUDA
// context and a wrong barrier hangs it, so the tests run in a child process that can be replaced.
#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <stdexcept>

#include "instructions/registry.hpp"
#include "isa/driver.hpp"

namespace tgblas::isa::test {
namespace {

constexpr int skipped = 77;
constexpr unsigned seconds_per_test = 20;

struct Progress {
  std::size_t next = 0;
  std::size_t passed = 0;
};

void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

// Stops after the first failure, which it has reported.
int run_in_child(const InstructionTests& tests, Progress& progress) {
  alarm(seconds_per_test);
  DeviceFacts device;
  const MaybeError error = query_current_device(device);
  if (progress.next == 0 && (error || device.arch != 90)) {
    std::printf("skipped: %s\n", error ? error->message.c_str() : "the tests are compiled for sm_90 only");
    return skipped;
  }
  while (progress.next < tests.size()) {
    const InstructionTest& test = tests[progress.next];
    alarm(seconds_per_test);
    try {
      test.run();
    } catch (const std::exception& failure) {
      std::printf("FAIL  %s: %s\n", test.name.c_str(), failure.what());
      ++progress.next;
      return 0;
    }
    std::printf("ok    %s\n", test.name.c_str());
    ++progress.passed;
    ++progress.next;
  }
  return 0;
}

int run_all() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const InstructionTests tests = all_instruction_tests();
  void* shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::runtime_error("mmap failed");
  Progress& progress = *new (shared) Progress;

  while (progress.next < tests.size()) {
    const pid_t child = fork();
    if (child == 0) _exit(run_in_child(tests, progress));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot run a child process");
    if (WIFEXITED(status) && WEXITSTATUS(status) == skipped) return skipped;
    if (status != 0 && progress.next < tests.size()) {
      std::printf("FAIL  %s: hung or crashed\n", tests[progress.next++].name.c_str());
    }
  }
  std::printf("%zu passed, %zu failed\n", progress.passed, tests.size() - progress.passed);
  return progress.passed == tests.size() ? 0 : 1;
}

}  // namespace

void* allocate_on_device(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes));
  return data;
}

void free_on_device(void* data) { cudaFree(data); }

void copy_bytes(void* target, const void* source, std::size_t bytes) {
  check(cudaMemcpy(target, source, bytes, cudaMemcpyDefault));
}

}  // namespace tgblas::isa::test

int main() {
  try {
    return tgblas::isa::test::run_all();
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "isa_gpu_tests: %s\n", failure.what());
    return 1;
  }
}
