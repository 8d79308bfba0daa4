core_sources = files('check.cpp', 'problem.cpp', 'settings.cpp')
