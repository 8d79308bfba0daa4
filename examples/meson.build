# The relinked form only: the build never links cuBLAS. run.sh builds the others.
if build_gpu
  executable('gemm-relinked', 'gemm.cpp', cpp_args: '-DGEMM_ONLY', dependencies: cuda_runtime, link_with: tgblas_library)
endif

if build_simulator
  executable('gemm-simulated', 'simulated/gemm.cpp', dependencies: cuda_headers, link_with: tgblas_sim_library)
endif
