computing_cublas_13 = shared_library('cublas', soversion: '13', cpp_args: '-DSTUB_MAJOR=13', kwargs: computing_options)
