compiler_sources += files(
  'accesses.c',
  'calls.c',
  'coverage.c',
  'flatten.c',
  'instrument.c',
  'labels.c',
  'mark.c',
  'objects.c',
  'table.c',
)
