runtime_sources += files('journal.c')
system_libraries = [meson.get_compiler('c').find_library('synchronization')]
library_link_args = []
