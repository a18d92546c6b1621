compiler_sources += files('blocks.c', 'handles.c')
