runtime_sources += files(
  'pool.c',
  'watchdog.c',
)
