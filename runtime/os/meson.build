runtime_sources += files(
  'fork.c',
  'host.c',
  'spawn.c',
  'sync.c',
  'thread.c',
)
