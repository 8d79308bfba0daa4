// The process's place among others: its name, its rank, and who started it.
#pragma once

#include <ctime>
#include <string>

#include "core/run_log.hpp"

namespace tgblas::shim {

// Such as "python3 (pid 512, rank 1)".
std::string this_process();

// Whether a file that was last written then is certainly not from a process of this run.
bool is_from_an_earlier_run(const timespec& written);

// Tells `tgblas run`, if that is listening.
void tell_launcher(RunEvent event);

// At the exit of a process that made no GEMM call. It stays silent if it is only another's helper.
void explain_silence();

}  // namespace tgblas::shim
