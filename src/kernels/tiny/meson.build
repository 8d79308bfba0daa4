kernel_units += {}
