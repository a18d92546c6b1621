runtime_sources += files(
  'affinity.c',
  'backtrace.c',
  'counter.c',
  'egl.c',
  'faults.c',
  'files.c',
  'foreign_pages.c',
  'fork.c',
  'futex.c',
  'glx.c',
  'host.c',
  'journal.c',
  'libcalls.c',
  'library.c',
  'page_use.c',
  'pages.c',
  'parked.c',
  'process.c',
  'registration.c',
  'sampler.c',
  'spawn.c',
  'stream.c',
  'thread.c',
  'tree.c',
)

# Before glibc 2.34, threads, dlopen and timers were libraries apart from libc.
system_libraries = [dependency('threads'), dependency('dl'),
                    meson.get_compiler('c').find_library('rt'),
                    meson.get_compiler('c').find_library('m')]
# nodelete: workers may still be running its code when the application unloads it.
library_link_args = ['-Wl,-z,nodelete', '-Wl,-Bsymbolic']
