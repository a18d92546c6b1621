runtime_sources += files(
  'fork.c',
  'host.c',
  'registration.c',
  'spawn.c',
  'sync.c',
  'thread.c',
)
