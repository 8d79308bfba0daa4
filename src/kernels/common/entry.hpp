// The functions that the GPU is asked to run. They differ only in the name that a profiler shows, such as
// tgblas::hopper_gemm<tg::label<tg::tile<128, 256, 64>, tg::f16, tg::tn>, ...>.
#pragma once

#include <tuple>

#include "isa.hpp"
#include "kernels/common/label.hpp"

namespace tgblas {

// For a kernel that is no GEMM, and whose type has a plain name.
template <class Kernel>
TG_KERNEL(Kernel::threads, Kernel::blocks_per_sm)
void helper(const TG_GRID_CONSTANT typename Kernel::Arguments arguments) {
  Kernel::run(arguments);
}

#define TGBLAS_GEMM_ENTRY(name)                                            \
  template <class Label, class Kernel>                                     \
  TG_KERNEL(Kernel::threads, Kernel::blocks_per_sm)                        \
  void name(const TG_GRID_CONSTANT typename Kernel::Arguments arguments) { \
    Kernel::run(arguments);                                                \
  }

TGBLAS_GEMM_ENTRY(simt_gemm)
TGBLAS_GEMM_ENTRY(volta_gemm)
TGBLAS_GEMM_ENTRY(mma_sync_gemm)
TGBLAS_GEMM_ENTRY(hopper_gemm)
TGBLAS_GEMM_ENTRY(skinny_gemm)
TGBLAS_GEMM_ENTRY(small_gemm)
TGBLAS_GEMM_ENTRY(direct_gemm)
TGBLAS_GEMM_ENTRY(gemv_gemm)
TGBLAS_GEMM_ENTRY(tiny_gemm)

template <GemmConfig config, class Kernel, class... Words>
constexpr auto entry_with(std::tuple<Words...> /*label*/) {
  using Label = tg::label<Words...>;
  if constexpr (config.form == Form::skinny) {
    return isa::entry_of<skinny_gemm<Label, Kernel>>;
  } else if constexpr (config.form == Form::small) {
    return isa::entry_of<small_gemm<Label, Kernel>>;
  } else if constexpr (config.form == Form::direct) {
    return isa::entry_of<direct_gemm<Label, Kernel>>;
  } else if constexpr (config.form == Form::gemv) {
    return isa::entry_of<gemv_gemm<Label, Kernel>>;
  } else if constexpr (config.family == Family::simt) {
    return isa::entry_of<simt_gemm<Label, Kernel>>;
  } else if constexpr (config.family == Family::volta) {
    return isa::entry_of<volta_gemm<Label, Kernel>>;
  } else if constexpr (config.family == Family::mma_sync) {
    return isa::entry_of<mma_sync_gemm<Label, Kernel>>;
  } else if constexpr (config.family == Family::hopper) {
    return isa::entry_of<hopper_gemm<Label, Kernel>>;
  } else {
    return isa::entry_of<tiny_gemm<Label, Kernel>>;
  }
}

// For KernelRow::entry.
template <GemmConfig config, class Kernel>
constexpr auto gemm_entry() {
  return entry_with<config, Kernel>(label_of<config>());
}

}  // namespace tgblas
