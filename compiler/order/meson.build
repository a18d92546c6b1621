compiler_sources += files('axis.c', 'steps.c', 'unroll.c')
