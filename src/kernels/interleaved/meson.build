kernel_units += {
  'interleaved/ampere': ['80', ampere_on],
  'interleaved/simt': ['70', ['70']],
  'interleaved/turing': ['75', ['75']],
}
