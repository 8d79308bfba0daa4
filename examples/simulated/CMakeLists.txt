# An ordinary cuBLAS project, but for one line. It needs an installation that was built with -Dgpu=disabled.
cmake_minimum_required(VERSION 3.18)
project(gemm CXX)

find_package(CUDAToolkit REQUIRED)
find_package(tgblas REQUIRED COMPONENTS replace_cublas)

add_executable(gemm gemm.cpp)
target_link_libraries(gemm PRIVATE CUDA::cublas)
