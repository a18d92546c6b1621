tool_sources += files('fixes.c', 'headers.c', 'layers.c', 'names.c', 'vendors.c')
