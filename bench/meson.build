# Wine shows this machine's files on drive Z.
drive = system == 'windows' ? 'Z:' : ''
built_icd = system == 'windows' ? libweft.full_path() : meson.project_build_root() / 'vendors/weft.icd'

executable('weft-bench',
  'algebra.c', 'algorithms.c', 'filters.c', 'hashing.c', 'main.c', 'measure.c', 'physics.c',
  'work.c', system / 'system.c', program_resources,
  c_args: ['-DBUILT_ICD="@0@"'.format(drive + built_icd),
           '-DKERNEL_FOLDER="@0@"'.format(drive + meson.current_source_dir() / 'kernels')],
  include_directories: root,
  dependencies: [dependency('OpenCL'), dependency('threads'),
                 meson.get_compiler('c').find_library('m')])
