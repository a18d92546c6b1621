compiler_sources += files(
  'accesses.c',
  'atomics.c',
  'calls.c',
  'components.c',
  'coverage.c',
  'flatten.c',
  'groups.c',
  'instrument.c',
  'labels.c',
  'mark.c',
  'objects.c',
  'table.c',
)
