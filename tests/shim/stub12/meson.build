stub_lt_12 = shared_library(
  'cublasLt', stub_lt_source, soversion: '12', cpp_args: ['-DSTUB_MAJOR=12', any_int_as_enum], kwargs: stub_options,
)
stub_12 = shared_library(
  'cublas', stub_source, soversion: '12', cpp_args: '-DSTUB_MAJOR=12', link_with: stub_lt_12, kwargs: stub_options,
)
plugin_12 = shared_module('plugin', plugin_source, link_with: stub_12, dependencies: cuda_headers)
