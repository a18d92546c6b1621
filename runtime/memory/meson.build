runtime_sources += files(
  'mappings.c',
  'memory.c',
  'pixel.c',
  'zeroing.c',
)
