compiler_sources += files(
  'bits.c',
  'build.c',
  'flow.c',
  'inspect.c',
  'lanes.c',
  'lines.c',
  'offset.c',
  'origin.c',
  '../bridge/utilities.cpp',
)
