other_kernels += {}
