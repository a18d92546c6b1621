compiler_sources += files('import.c', 'operations.c', 'prelower.c', 'translator.c')
