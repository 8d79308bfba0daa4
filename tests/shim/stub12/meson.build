stub_12 = shared_library('cublas', stub_source, soversion: '12', cpp_args: '-DSTUB_MAJOR=12', kwargs: stub_options)
plugin_12 = shared_module('plugin', plugin_source, link_with: stub_12, dependencies: cuda_headers)
