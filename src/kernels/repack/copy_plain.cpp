#include "kernels/repack/kernel.hpp"

namespace tgblas {

MaybeError copy_operands(const Problem& slice, CopyTargets targets, isa::Stream stream) {
  return launch_copy<false>(slice, targets, stream);
}

}  // namespace tgblas
