# Tests of kernels/repack.
