runtime_sources += files(
  'allowance.c',
  'destructor_callbacks.c',
  'handles.c',
  'hooks.c',
  'locks.c',
  'log.c',
  'object.c',
  'pointer_map.c',
  'settings.c',
  'slabs.c',
  'storage.c',
  'trace.c',
)
