executable('application', 'application.c', dependencies: dependency('OpenCL'))
executable('repeater', 'repeater.c', dependencies: dependency('OpenCL'))
shared_module('faulty-driver', 'faulty_driver.c')
shared_module('faulty-layer', 'faulty_layer.c')

test_programs += executable('test-tools',
  files(
    'command_test.c',
    'compile_test.c',
    'debugging_test.c',
    'doctor_test.c',
    'examples_test.c',
    'listing_test.c',
    'profile_test.c',
    'run_test.c',
    'stand_in_test.c',
  ),
  listing_sources,
  files('../../compiler/support/text.c'),
  dependencies: [opencl_harness, abi, json])
