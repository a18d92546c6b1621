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

# Before glibc 2.34, threads, dlopen and timers were libraries apart from libc.
runtime_dependencies = [abi, dependency('threads'), dependency('dl'),
                        meson.get_compiler('c').find_library('rt'),
                        meson.get_compiler('c').find_library('m')]

# Static, so that tests can reach what the shared library hides.
runtime = static_library('runtime', runtime_sources,
  include_directories: root,
  implicit_include_directories: false,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)
