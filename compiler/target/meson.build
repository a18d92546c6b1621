compiler_sources += files(
  'estimate.c',
  'machine.c',
)
