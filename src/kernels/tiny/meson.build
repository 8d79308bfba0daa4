kernel_units += {
  'tiny/ampere_mma': ['80', ['80', '86', 'ptx']],
  'tiny/hopper_double': ['90', ['90']],
  'tiny/hopper_mma': ['90', ['90']],
  'tiny/hopper_packed': ['90', ['90']],
  'tiny/hopper_simt': ['90', ['90']],
  'tiny/portable_simt': ['70', ['70', '75', '80', '86', 'ptx']],
}
