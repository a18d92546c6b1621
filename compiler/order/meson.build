compiler_sources += files('axis.c', 'runs.c', 'steps.c', 'streams.c', 'unroll.c')
