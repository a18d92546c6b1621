compiler_sources += files('emit.c', 'estimate.c', 'fit.c', 'machine.c', 'masks.c', 'tidy.c')
