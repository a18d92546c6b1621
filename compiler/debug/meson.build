compiler_sources += files('mirror.c', 'watch.c')
