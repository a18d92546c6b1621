runtime_sources = []
subdir('os')
subdir('base')
subdir('arch')
subdir('sched')
subdir('loader')
subdir('jit')
subdir('core')
subdir('memory')
subdir('queue')
subdir('exec')
subdir('interop')
subdir('sanitize')

runtime_dependencies = [abi, system_libraries]

# Static, so that tests can reach what the shared library hides.
runtime = static_library('runtime', runtime_sources,
  include_directories: root,
  implicit_include_directories: false,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)
