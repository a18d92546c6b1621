tool_sources = files(
  'cache/cache.c',
  'check/check.c',
  'check/coverage.c',
  'check/findings.c',
  'check/journal.c',
  'check/print.c',
  'check/sarif.c',
  'check/stacks.c',
  'check/suppressions.c',
  'common/command.c',
  'common/driver.c',
  'common/sources.c',
  'common/support.c',
  'compile/compile.c',
  'doctor/doctor.c',
  'doctor/driver.c',
  'doctor/kernel.c',
  'doctor/layers.c',
  'doctor/loader.c',
  'doctor/names.c',
  'doctor/vendors.c',
  'doctor/weft.c',
  'main.c',
  'run/child.c',
  'run/run.c',
  'run/timeline.c',
)

library_from_command = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir') / 'weft', check: true).stdout().strip()

# It does not link the ICD loader, since weft doctor must run where there is none.
weft_command = executable('weft', tool_sources,
  c_args: '-DWEFT_LIBRARY_FROM_COMMAND="@0@"'.format(library_from_command),
  implicit_include_directories: false,
  dependencies: [abi, json, dependency('threads'), dependency('dl')],
  link_args: installed_link_args,
  install: true)

install_man(configure_file(input: 'weft.1.in', output: 'weft.1',
  configuration: {'VERSION': meson.project_version()}))
