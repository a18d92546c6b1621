compiler_sources += files('layout.c', 'place.c')
