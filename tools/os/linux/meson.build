tool_sources += files('bell.c', 'child.c', 'files.c', 'isolation.c', 'library.c', 'text.c')

library_from_command = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir') / 'weft', check: true).stdout().strip()

tool_arguments = ['-DWEFT_LIBRARY_FROM_COMMAND="@0@"'.format(library_from_command),
                  '-DWEFT_RUN_GIVES="only"']
tool_libraries = []
