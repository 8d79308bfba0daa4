other_kernels += {
  'repack/copy': ['70', every_chip, 'dependent'],
  'repack/turn': ['70', every_chip, 'dependent'],
}
