runtime_sources += files(
  'memory.c',
  'pixel.c',
)
