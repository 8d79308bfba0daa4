#include "kernels/repack/kernel.hpp"

namespace tgblas {

MaybeError copy_operands_early(const Problem& slice, CopyTargets targets, isa::Stream stream) {
  return launch_copy<true>(slice, targets, stream);
}

}  // namespace tgblas
