executable('check-subject',
  'launches.c', 'lifetimes.c', 'order.c', 'scenarios.c', 'subject.c',
  c_args: ['-g', '-fno-optimize-sibling-calls'],
  include_directories: root,
  export_dynamic: true,
  dependencies: dependency('OpenCL'))

test_programs += executable('test-check', 'findings_test.c', 'plugin_test.c', 'reports_test.c',
  dependencies: unit_harness)
