runtime_sources = files('context.cpp', 'provision.cpp', 'recent_plans.cpp', 'scratch.cpp', 'slabs.cpp')
