compiler_sources += files('build.c', 'flow.c', 'inspect.c', 'offset.c', 'origin.c',
  '../bridge/utilities.cpp')
