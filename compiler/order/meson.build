compiler_sources += files('axis.c', 'runs.c', 'steps.c', 'unroll.c')
