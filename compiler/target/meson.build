compiler_sources += files(
  'estimate.c',
  'family.c',
  'machine.c',
)
