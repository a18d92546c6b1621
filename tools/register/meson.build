tool_sources += files('register.c')
