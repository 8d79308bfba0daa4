runtime_sources = files('context.cpp', 'provision.cpp', 'scratch.cpp', 'slabs.cpp')
