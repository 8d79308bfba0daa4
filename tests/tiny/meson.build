# Tests of kernels/tiny.
