icd_sources = files(
  'check.c',
  'info.c',
)

# nodelete: workers may still be running its code when the application unloads it.
libweft = shared_library('weft', icd_sources,
  include_directories: root,
  implicit_include_directories: false,
  link_with: runtime,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic'],
  install: true,
  install_dir: get_option('libdir') / 'weft')
