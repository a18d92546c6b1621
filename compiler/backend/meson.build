compiler_sources += files(
  'emit.c',
  'fit.c',
  'logic.c',
  'masks.c',
  'products.c',
  'tidy.c',
)
