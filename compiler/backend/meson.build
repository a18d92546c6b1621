compiler_sources += files(
  'assembly.c',
  'emit.c',
  'fit.c',
  'logic.c',
  'masks.c',
  'products.c',
  'tidy.c',
)
