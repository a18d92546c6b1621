compiler_sources += files(
  'memory.c',
  'text.c',
)
