executable('subject', 'subject.c', program_resources, dependencies: dependency('OpenCL'))
shared_module('faulty-driver', '../tools/faulty_driver.c', name_prefix: '')

test_programs += executable('test-windows-tools',
  'machine.c', 'registry_test.c', 'run_test.c', has_compiler ? 'kernels_test.c' : [],
  program_resources,
  dependencies: unit_harness)
