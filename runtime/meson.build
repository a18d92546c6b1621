runtime_sources = files(
  'error.c',
  'features.c',
  'object.c',
  'settings.c',
  'sync.c',
)

runtime_dependencies = [dependency('threads'), meson.get_compiler('c').find_library('m')]

# Static, so that tests can reach what the shared library hides.
runtime = static_library('runtime', runtime_sources,
  include_directories: root,
  implicit_include_directories: false,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true)
