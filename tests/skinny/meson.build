# Tests of kernels/skinny.
