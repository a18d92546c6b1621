runtime_sources += files(
  'pool.c',
)
