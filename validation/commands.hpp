// The subcommands. Each returns the exit status: 0 if all is well and 1 if tgblas failed a check.
// One that cannot do its job throws.
#pragma once

#include <string>
#include <vector>

namespace tgblas::validation {

// `program` is how the user called this executable.
int validate_command(const std::string& program, const std::vector<std::string>& words);

int bench_command(const std::vector<std::string>& words);

}  // namespace tgblas::validation
