# For developers: it links the library's insides, and is not installed.
executable('sweep', 'rivals.cpp', 'sweep.cpp', gpu_machine_sources, dependencies: [validation_parts, gpu_backend])
