compiler_sources += files(
  'cost.c',
  'form.c',
  'streams.c',
  'tiles.c',
)
