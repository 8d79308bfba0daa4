// The two ways to start the command. One that cannot be started ends with 127 or 126, as in a shell.
#pragma once

#include <string>
#include <vector>

namespace tgblas::launcher {

// The command takes this process over, so signals and the exit status need no passing on.
[[noreturn]] void become(const std::vector<std::string>& command);

// Waits for the command, passing signals on, to say at the end whether anything was intercepted.
// Then it ends as the command did.
[[noreturn]] void supervise(const std::vector<std::string>& command);

}  // namespace tgblas::launcher
