executable('weft-bench',
  'algebra.c', 'algorithms.c', 'filters.c', 'hashing.c', 'main.c', 'measure.c', 'physics.c',
  'work.c',
  c_args: ['-DBUILT_ICD="@0@"'.format(meson.project_build_root() / 'vendors/weft.icd'),
           '-DKERNEL_FOLDER="@0@"'.format(meson.current_source_dir() / 'kernels')],
  include_directories: root,
  dependencies: [dependency('OpenCL'), meson.get_compiler('c').find_library('m')])
