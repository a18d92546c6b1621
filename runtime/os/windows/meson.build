runtime_sources += files(
  'absent.c',
  'backtrace.c',
  'escape.c',
  'faults.c',
  'files.c',
  'fma.c',
  'fork.c',
  'futex.c',
  'groups.c',
  'helper.c',
  'host.c',
  'journal.c',
  'libcalls.c',
  'page_use.c',
  'pages.c',
  'process.c',
  'registration.c',
  'security.c',
  'stream.c',
  'thread.c',
  'tree.c',
)

system_libraries = declare_dependency(include_directories: include_directories('include'),
  link_args: ['-lsynchronization', '-lntdll'])
library_link_args = ['-Wl,--wrap=localeconv', meson.current_source_dir() / 'exports.def']
