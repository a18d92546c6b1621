loader_functions = custom_target('functions.h', output: 'functions.h', capture: true,
  command: [files('list-functions'), meson.get_compiler('c').cmd_array(), get_option('c_args')])

meson.override_dependency('OpenCL', declare_dependency(
  link_with: shared_library('OpenCL', 'loader.c', loader_functions, name_prefix: '',
    c_args: '-fno-strict-aliasing')))
