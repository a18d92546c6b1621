runtime_sources += files(
  'backlog.c',
  'callbacks.c',
  'device_queue.c',
  'dispatchers.c',
  'event.c',
  'queue.c',
  'wait.c',
)
