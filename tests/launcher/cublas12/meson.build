computing_cublas_12 = shared_library('cublas', soversion: '12', cpp_args: '-DSTUB_MAJOR=12', kwargs: computing_options)
