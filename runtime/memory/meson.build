runtime_sources += files(
  'image.c',
  'mappings.c',
  'memory.c',
  'pixel.c',
  'zeroing.c',
)
