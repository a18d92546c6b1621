tool_sources += files('fixes.c', 'vendors.c')
