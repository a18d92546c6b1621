runtime_sources += files(
  'cache.c',
  'compiler.c',
  'jobs.c',
  'module.c',
  'plan.c',
  'request.c',
  'specialise.c',
  'trial.c',
  'tuner.c',
  'usage.c',
  'variants.c',
)
