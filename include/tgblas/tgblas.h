/* What tgblas offers beyond cuBLAS's interface. The GEMM calls themselves are declared by NVIDIA's
 * cublas_v2.h. Every function here may be called from any thread. */
#ifndef TGBLAS_TGBLAS_H
#define TGBLAS_TGBLAS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The release, as "major.minor.patch". */
const char* tgblas_version(void);

/* GEMM calls of this process that tgblas completed itself, and that it handed to cuBLAS. A refused
 * call counts as neither. */
uint64_t tgblas_calls_served(void);
uint64_t tgblas_calls_forwarded(void);

/* The kernel that this process launched last, or "" before the first. The string is never freed.
 * Kernel names may change between releases. */
const char* tgblas_last_kernel(void);

/* The device memory that tgblas holds as scratch in the calling thread's current CUDA context. */
uint64_t tgblas_scratch_bytes(void);

/* Overrides the environment variable `name`, such as "TGBLAS_MODE", "TGBLAS_FAST_F32" or
 * "TGBLAS_BATCH_INVARIANT", for later calls; docs/run.md lists them. A null or empty value restores the
 * default. Returns 0, or -1 with a line on stderr and no change. A lower TGBLAS_SCRATCH_MIB frees the
 * current context's unused excess, which synchronises. */
int tgblas_set(const char* name, const char* value);

/* One row of the kernel table. The library owns it; later releases may append fields. */
typedef struct tgblas_kernel_info {
  const char* name;
  const char* input_type; /* "f16", "bf16", "tf32", "f32", "f64", "i8", "ci8", "c32" or "c64" */
  const char* sum_type;   /* "f16", "f32", "f64", "i32", "c32" or "c64" */
  char transa, transb;    /* 'N' or 'T' */
  int tile_m, tile_n, tile_k;
  int stages;          /* tiles along k that are in shared memory at once */
  int alignment_bytes; /* needed of the addresses and leading dimensions of A and B */
} tgblas_kernel_info;

/* Row `index` of the table, or null past the last. Makes no CUDA call. */
const tgblas_kernel_info* tgblas_kernel(int index);

/* 1 if TGBLAS_KERNEL can force row `index` on the current device, otherwise 0. */
int tgblas_kernel_runs_here(int index);

/* What code at `caller` should call in place of `found`, which dlsym gave it for `name` in a cuBLAS or
 * cuBLASLt: tgblas's routine, or else `found`. `tgblas run` applies this to every such dlsym. */
void* tgblas_stand_in(const char* name, void* found, const void* caller);

#ifdef __cplusplus
}
#endif

#endif
