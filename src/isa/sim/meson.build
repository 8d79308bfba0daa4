sim_isa = declare_dependency(include_directories: [src_include, include_directories('.')])
