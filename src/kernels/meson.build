# A unit is one source file of table rows, named after its path: mma_sync/turing_i8.cpp defines
# mma_sync_turing_i8_rows(). Each has the oldest chip that can run it, and the chips that use it.
# A third word, 'dependent', compiles sm_90's code apart, so that it can be part of a dependent launch.
ampere_on = ['80', '86', '90', 'ptx']
every_chip = ['70', '75'] + ampere_on
kernel_units = {
  'hopper/wide_bf16': ['90a', ['90']],
  'hopper/wide_f16': ['90a', ['90']],
  'hopper/narrow_bf16': ['90a', ['90']],
  'hopper/narrow_f16': ['90a', ['90']],
  'hopper/gathering_bf16': ['90a', ['90']],
  'hopper/gathering_f16': ['90a', ['90']],
  'hopper/fusing_bf16': ['90a', ['90']],
  'hopper/fusing_f16': ['90a', ['90']],
  'hopper/tf32': ['90a', ['90']],
  'hopper/i8': ['90a', ['90']],
  'hopper/f32emu': ['90a', ['90']],
  'mma_sync/ampere_bf16': ['80', ampere_on],
  'mma_sync/ampere_f16': ['80', ampere_on],
  'mma_sync/ampere_f16acc16': ['80', ampere_on],
  'mma_sync/ampere_f64': ['80', ampere_on],
  'mma_sync/ampere_grouped': ['80', ampere_on],
  'mma_sync/ampere_i8': ['80', ampere_on],
  'mma_sync/ampere_tf32': ['80', ampere_on],
  'mma_sync/hopper_c32': ['90', ['90']],
  'mma_sync/hopper_c64': ['90', ['90']],
  'mma_sync/hopper_f64': ['90', ['90']],
  'mma_sync/turing_f16': ['75', ['75']],
  'mma_sync/turing_f16acc16': ['75', ['75']],
  'mma_sync/turing_i8': ['75', ['75']],
  'simt/bf16': ['70', every_chip],
  'simt/c32': ['70', every_chip],
  'simt/c64': ['70', every_chip],
  'simt/ci8': ['70', every_chip],
  'simt/f16': ['70', every_chip],
  'simt/f32': ['70', every_chip],
  'simt/f64': ['70', ['70', '75']],
  'simt/grouped': ['70', every_chip],
  'simt/hopper_f32': ['90', ['90']],
  'simt/i8': ['70', ['70']],
  'simt/i8acc32f': ['70', every_chip],
  'volta/f16': ['70', ['70']],
  'volta/f16acc16': ['70', ['70']],
}

# Kernels that are no GEMM, and so have no rows.
other_kernels = {
  'bias_gradient/row_sums': ['70', every_chip, 'dependent'],
  'split_k/add_partial_sums': ['70', every_chip, 'dependent'],
  'transform/transform': ['70', every_chip],
  'trsm/trsm': ['70', every_chip],
}

subdir('direct')
subdir('gemv')
subdir('interleaved')
subdir('repack')
subdir('skinny')
subdir('small')
subdir('tiny')

if get_option('units').length() > 0
  wanted_units = {}
  foreach path, unit : kernel_units
    foreach start : get_option('units')
      if path.startswith(start)
        wanted_units += {path: unit}
      endif
    endforeach
  endforeach
  kernel_units = wanted_units
endif

kernel_table_sources = files('table.cpp')
sim_kernel_sources = []
gpu_kernel_objects = []
sim_unit_list = []
gpu_unit_list = []

foreach path, unit : kernel_units + other_kernels
  sim_kernel_sources += files(path + '.cpp')
  if path in kernel_units
    sim_unit_list += 'UNIT(@0@, .ptx = 70)'.format(path.underscorify())
  endif
endforeach

if build_gpu
  has_volta = run_command(nvcc, '--list-gpu-code', check: true).stdout().split().contains('sm_70')
  chips = get_option('chips')
  if chips.contains('all')
    chips = ['75', '80', '86', '90', 'ptx'] + (has_volta ? ['70'] : [])
  elif chips.contains('70') and not has_volta
    error('-Dchips=70 needs CUDA 12: this nvcc has no sm_70')
  endif

  foreach path, unit : kernel_units + other_kernels
    oldest = unit[0] == '70' and not has_volta ? '75' : unit[0]
    codes = []
    binaries = []
    ptx = '0'
    gencodes = []
    foreach chip : chips
      if chip == '86' and oldest == '80' and '80' in chips
        # sm_80's code runs there too. Only multiply-adds, at twice the rate, gain from code of its own.
        continue
      elif chip == 'ptx' and chip in unit[1]
        codes += 'compute_' + oldest
        ptx = oldest
      elif chip in unit[1] or (chip == '90' and get_option('all_kernels'))
        if chip == '90' and unit.contains('dependent')
          gencodes += '-gencode=arch=compute_90,code=sm_90'
        else
          codes += 'sm_' + (oldest == '90a' ? oldest : chip)
        endif
        binaries += chip
      endif
    endforeach
    if codes.length() > 0
      gencodes += '-gencode=arch=compute_@0@,code=[@1@]'.format(oldest, ','.join(codes))
    endif
    if gencodes.length() > 0
      name = path.underscorify()
      gpu_kernel_objects += custom_target(
        name, input: path + '.cpp', output: name + '.o', depfile: name + '.d',
        command: nvcc_compile + gencodes,
      )
      if path in kernel_units
        gpu_unit_list += 'UNIT(@0@, .binaries = {@1@}, .ptx = @2@)'.format(name, ', '.join(binaries), ptx)
      endif
    endif
  endforeach
endif

# table.cpp reads the list that TGBLAS_UNITS names.
configure_file(
  output: 'unit_lists.hpp',
  configuration: {'GPU_UNITS(UNIT)': ' '.join(gpu_unit_list), 'SIM_UNITS(UNIT)': ' '.join(sim_unit_list)},
)
kernel_units_include = include_directories('.')
