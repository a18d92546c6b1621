tool_sources += files('bell.c', 'child.c', 'errors.c', 'files.c', 'isolation.c',
  'library.c', 'registry.c', 'text.c')
tool_sources += program_resources

# Nothing hides the drivers in the registry from the loader.
tool_arguments = ['-DWEFT_RUN_GIVES="first"']
# json-c's thread-local variable needs winpthreads.
tool_libraries = [meson.get_compiler('c').find_library('setupapi'),
                  meson.get_compiler('c').find_library('winpthread', static: true)]
