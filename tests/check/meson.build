executable('check-subject', 'scenarios.c', 'subject.c',
  include_directories: root,
  dependencies: dependency('OpenCL'))

test_programs += executable('test-check', 'findings_test.c', 'reports_test.c',
  dependencies: unit_harness)
