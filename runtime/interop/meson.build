runtime_sources += files(
  'gate.c',
  'gl_alias.c',
  'gl_copy.c',
  'gl_fence.c',
  'gl_format.c',
  'gl_memory.c',
  'gl_store.c',
  'gl_thread.c',
  'semaphore.c',
  'shared.c',
  'stall.c',
)
