tool_sources = files(
  'cache.c',
  'check.c',
  'check_coverage.c',
  'check_findings.c',
  'check_sarif.c',
  'check_sources.c',
  'check_suppressions.c',
  'child.c',
  'command.c',
  'compile.c',
  'doctor.c',
  'doctor_driver.c',
  'doctor_kernel.c',
  'doctor_loader.c',
  'doctor_vendors.c',
  'doctor_weft.c',
  'driver.c',
  'main.c',
  'run.c',
  'support.c',
  'timeline.c',
)

library_from_command = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('libdir') / 'weft', check: true).stdout().strip()

# It does not link the ICD loader, since weft doctor must run where there is none.
weft_command = executable('weft', tool_sources,
  c_args: '-DWEFT_LIBRARY_FROM_COMMAND="@0@"'.format(library_from_command),
  implicit_include_directories: false,
  dependencies: [abi, meson.get_compiler('c').find_library('dl')],
  install: true)

install_man(configure_file(input: 'weft.1.in', output: 'weft.1',
  configuration: {'VERSION': meson.project_version()}))
