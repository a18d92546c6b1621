runtime_sources += files(
  'code.c',
  'debuggers.c',
  'imports.c',
)
