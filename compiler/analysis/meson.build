compiler_sources += files(
  'axes.c',
  'runs.c',
  'schedule.c',
  'shape.c',
  'speculation.c',
  'steps.c',
  'waits.c',
)
