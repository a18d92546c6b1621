compiler_sources += files(
  'anchor.c',
  'bits.c',
  'build.c',
  'flow.c',
  'inspect.c',
  'lanes.c',
  'lines.c',
  'offset.c',
  'origin.c',
  'sync.c',
  '../bridge/utilities.cpp',
)
