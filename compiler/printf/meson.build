compiler_sources += files('printf.c')
