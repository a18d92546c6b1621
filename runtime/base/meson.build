runtime_sources += files(
  'allowance.c',
  'destructor_callbacks.c',
  'hooks.c',
  'log.c',
  'object.c',
  'settings.c',
  'storage.c',
  'trace.c',
)
