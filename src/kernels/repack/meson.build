other_kernels += {'repack/copy': ['70', every_chip, 'dependent']}
