compiler_sources += files('emit.c', 'estimate.c', 'fit.c', 'logic.c', 'machine.c', 'masks.c', 'products.c',
  'tidy.c')
