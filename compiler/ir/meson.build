compiler_sources += files('build.c', 'flow.c', 'inspect.c', 'memory.c', 'origin.c',
  '../bridge/utilities.cpp')
