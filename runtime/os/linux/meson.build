runtime_sources += files(
  'affinity.c',
  'files.c',
  'fork.c',
  'futex.c',
  'host.c',
  'pages.c',
  'process.c',
  'registration.c',
  'spawn.c',
  'stream.c',
  'thread.c',
  'tree.c',
)
