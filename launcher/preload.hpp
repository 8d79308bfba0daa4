// Puts tgblas into LD_PRELOAD, beside whatever is there.
#pragma once

#include <filesystem>
#include <vector>

namespace tgblas::launcher {

// Throws if no folder has the libraries.
void add_preloads(const std::vector<std::filesystem::path>& folders, bool simulator);

}  // namespace tgblas::launcher
