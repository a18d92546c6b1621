runtime_sources += files(
  'allowance.c',
  'destructor_callbacks.c',
  'hooks.c',
  'locks.c',
  'log.c',
  'object.c',
  'settings.c',
  'storage.c',
  'trace.c',
)
