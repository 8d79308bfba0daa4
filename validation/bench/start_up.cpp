#include "bench/start_up.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

#include "check/bounds.hpp"
#include "check/check.hpp"
#include "library/invoke.hpp"
#include "support/arguments.hpp"
#include "support/median.hpp"
#include "support/text.hpp"
#include "validate/case_memory.hpp"

namespace tgblas::validation {
namespace {

constexpr int processes = 3;  // the median then also leaves out a first one that found the page cache cold
constexpr double reference_budget = 0x1p28;

double resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages))
    throw std::runtime_error("cannot read /proc/self/statm");
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// As a program linked to the library would. The handle is left to the end of the process.
void load_and_call(Machine& machine, const std::string& path, const Call& call) {
  const SharedObject library("the library", {path});
  const auto require = [&](cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(concat(path, " returned status ", status));
  };
  cublasHandle_t handle = nullptr;
  require(library.function<decltype(cublasCreate_v2)>("cublasCreate_v2")(&handle));
  require(library.function<decltype(cublasSetStream_v2)>("cublasSetStream_v2")(
      handle, static_cast<cudaStream_t>(machine.stream())));
  require(bind_call(library, handle, call)());
  machine.wait();
}

StartUp start_up_here(Machine& machine, const std::string& path, int side) {
  const Case gemm = Case(types::f16, "TN", side, side, side).on_integers();
  CaseMemory memory(machine);
  std::uint64_t seed = 0;
  const auto filled = [&](const Operand& operand) {
    Matrix matrix = lay_out(operand, Element::f16, true);
    matrix.buffer = memory.take(matrix.buffer_bytes());
    machine.fill({matrix, operand.values, ++seed});
    return matrix;
  };
  const Buffers buffers{filled(gemm.a), filled(gemm.b), filled(gemm.c)};
  const Call call = call_of(gemm, prepare(machine, gemm, {.groups = {buffers}}, Output::first));
  machine.wait();

  const double bytes_before = resident_bytes();
  const auto start = std::chrono::steady_clock::now();
  load_and_call(machine, path, call);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const StartUp cost{elapsed.count(), resident_bytes() - bytes_before};

  const Inspection inspection = inspection_of(gemm, buffers, reference_budget);
  if (const auto fault = find_fault(gemm, inspection, machine.inspect(inspection), false))
    throw std::runtime_error(concat("the first result of ", path, " has ", *fault));
  return cost;
}

// The figures are the last line, because a library may have been told to log.
StartUp start_up_in_child(const std::string& program, const std::string& library, int side) {
  const std::string command = concat("exec ", shell_quoted(program), ' ', start_up_command_name, ' ',
                                     shell_quoted(library), ' ', side, " 2>&1");
  std::FILE* const child = popen(command.c_str(), "re");
  if (child == nullptr) throw std::runtime_error("cannot start a process");
  std::string output;
  for (int c = std::fgetc(child); c != EOF; c = std::fgetc(child)) output += static_cast<char>(c);
  const bool succeeded = pclose(child) == 0;
  if (output.ends_with('\n')) output.pop_back();
  StartUp cost;
  if (succeeded &&
      std::istringstream(output.substr(output.rfind('\n') + 1)) >> cost.seconds >> cost.resident_bytes)
    return cost;
  throw std::runtime_error(concat("a fresh process with ", library, " failed:\n", output));
}

}  // namespace

std::vector<StartUp> measure_start_ups(const std::string& program, const std::vector<std::string>& libraries,
                                       int side) {
  std::vector<StartUp> medians;
  for (const std::string& library : libraries) {
    std::vector<double> seconds;
    std::vector<double> bytes;
    for (int process = 0; process < processes; ++process) {
      const StartUp cost = start_up_in_child(program, library, side);
      seconds.push_back(cost.seconds);
      bytes.push_back(cost.resident_bytes);
    }
    medians.push_back({median(seconds), median(bytes)});
  }
  return medians;
}

int start_up_command(Machine& machine, const std::vector<std::string>& words) {
  if (words.size() != 2) throw std::runtime_error("this command is for tgblas bench --host");
  setenv("TGBLAS_MODE", "always", 0);
  const StartUp cost = start_up_here(machine, words[0], std::stoi(words[1]));
  std::cout << cost.seconds << ' ' << cost.resident_bytes << '\n';
  return 0;
}

}  // namespace tgblas::validation
