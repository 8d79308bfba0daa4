core_sources = files('problem.cpp')
