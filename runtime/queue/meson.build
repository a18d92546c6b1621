runtime_sources += files(
  'device_queue.c',
  'dispatchers.c',
  'event.c',
  'queue.c',
  'wait.c',
)
