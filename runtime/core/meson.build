runtime_sources += files(
  'allocation.c',
  'build.c',
  'context.c',
  'device.c',
  'error.c',
  'features.c',
  'kernel.c',
  'ndrange.c',
  'program.c',
  'sampler.c',
  'stand_in.c',
)
