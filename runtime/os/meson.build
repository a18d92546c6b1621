# The headers here say what a system must provide, and its folder provides it.
runtime_sources += files('sync.c')
subdir(system)
