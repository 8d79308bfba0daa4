// The headers of this folder are compiled twice: by nvcc for the GPU, and by the host compiler.
#pragma once

#ifdef __CUDACC__
#define PORTABLE __host__ __device__
#else
#define PORTABLE
#endif
