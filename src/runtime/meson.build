runtime_sources = files('context.cpp')
