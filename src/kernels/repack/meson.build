other_kernels += {
  'repack/copy_plain': ['70', every_chip],
  # One small sm_90a kernel, in every build, so that the host's code needs no #if.
  'repack/copy_dependent': ['90a', every_chip],
}
