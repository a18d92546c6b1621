tool_sources = files(
  'base/messages.c',
  'cache/cache.c',
  'check/check.c',
  'check/coverage.c',
  'check/findings.c',
  'check/journal.c',
  'check/print.c',
  'check/sarif.c',
  'check/stacks.c',
  'check/suppressions.c',
  'commands' / system + '.c',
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
  'doctor/weft.c',
  'main.c',
  'run/crash.c',
  'run/run.c',
  'run/timeline.c',
)

# The system's folder adds its sources, and sets tool_arguments and tool_libraries.
subdir('os' / system)
subdir('doctor' / system)
subdir(system == 'linux' ? 'profile' : 'register')

# It does not link the ICD loader, since weft doctor must run where there is none.
weft_command = executable('weft', tool_sources,
  c_args: tool_arguments,
  implicit_include_directories: false,
  dependencies: [abi, json, system_libraries, tool_libraries],
  link_args: installed_link_args,
  install: true)

if system == 'linux'
  install_man(configure_file(input: 'weft.1.in', output: 'weft.1',
    configuration: {'VERSION': meson.project_version()}))
endif
