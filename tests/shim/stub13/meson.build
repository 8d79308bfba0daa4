stub_lt_13 = shared_library(
  'cublasLt', stub_lt_source, soversion: '13', cpp_args: ['-DSTUB_MAJOR=13', any_int_as_enum], kwargs: stub_options,
)
stub_13 = shared_library(
  'cublas', stub_source, soversion: '13', cpp_args: '-DSTUB_MAJOR=13', link_with: stub_lt_13, kwargs: stub_options,
)
plugin_13 = shared_module('plugin', plugin_source, link_with: stub_13, dependencies: cuda_headers)
