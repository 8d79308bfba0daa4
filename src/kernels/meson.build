kernel_table_sources = files('table.cpp')
gpu_kernel_objects = []
sim_kernel_sources = []
kernel_units_include = include_directories('.')
