runtime_sources += files(
  'destructor_callbacks.c',
  'object.c',
  'settings.c',
  'storage.c',
  'trace.c',
)
