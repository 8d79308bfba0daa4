// What a library costs a process that has only its CUDA context, up to the first result.
#pragma once

#include <string>
#include <vector>

#include "machine/machine.hpp"

namespace tgblas::validation {

struct StartUp {
  double seconds = 0;         // loading the library, making a handle, one f16 GEMM, and waiting for it
  double resident_bytes = 0;  // added over that time
};

// The medians of several fresh processes of `program`, which is the tgblas command, for each library.
// The GEMM is a square of `side`. Throws if a process fails or gets a wrong result.
std::vector<StartUp> measure_start_ups(const std::string& program, const std::vector<std::string>& libraries,
                                       int side);

// The subcommand that those processes run. It is not for users.
inline constexpr const char* start_up_command_name = "run-start-up";
int start_up_command(Machine& machine, const std::vector<std::string>& words);

}  // namespace tgblas::validation
