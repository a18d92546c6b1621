executable('application', 'application.c', dependencies: dependency('OpenCL'))

test_programs += executable('test-tools',
  files(
    'command_test.c',
  ),
  dependencies: [opencl_harness, abi])
