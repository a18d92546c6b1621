generator = static_library('generator',
  # making kernels
  'collectives.c', 'cycles.c', 'expressions.c', 'generate.c', 'helpers.c', 'idioms.c', 'loops.c',
  'nodes.c', 'objects.c', 'pixels.c', 'places.c', 'sharing.c', 'statements.c', 'tiles.c',
  'undefined.c', 'waits.c',
  # running them on the host
  'arithmetic.c', 'evaluate.c', 'interpret.c', 'memory.c', 'synchronise.c',
  # writing them out
  'print.c', 'protocols.c', 'shrink.c', 'trial.c', 'trial_text.c',
  c_args: '-ffp-contract=off',
  override_options: 'optimization=2',
  include_directories: root)

executable('try-kernels', 'attempt.c', 'main.c', 'workers.c',
  c_args: '-DBUILT_ICD="@0@"'.format(meson.project_build_root() / 'vendors/weft.icd'),
  include_directories: root,
  link_with: generator,
  dependencies: [harness_basics, dependency('OpenCL')])

test_programs += executable('test-generator', 'generator_test.c',
  link_with: generator,
  dependencies: unit_harness)

test_programs += executable('test-kernels', 'kernels_test.c', dependencies: unit_harness)
