runtime_sources = files(
  'allocation.c',
  'context.c',
  'device.c',
  'error.c',
  'event.c',
  'farewell.c',
  'features.c',
  'fork.c',
  'host.c',
  'memory.c',
  'object.c',
  'pixel.c',
  'pool.c',
  'queue.c',
  'runners.c',
  'sampler.c',
  'settings.c',
  'storage.c',
  'sync.c',
  'thread.c',
  'transfer.c',
  'wait.c',
)

runtime_dependencies = [dependency('threads'), meson.get_compiler('c').find_library('m')]

# Static, so that tests can reach what the shared library hides.
runtime = static_library('runtime', runtime_sources,
  include_directories: root,
  implicit_include_directories: false,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)
