backend_tests = files('accesses_test.c', 'arithmetic_test.c', 'barriers_test.c', 'components_test.c',
  'control_flow_test.c', 'order_test.c', 'undefined_test.c', 'waits_test.c')
# They read code for Linux, on x86-64 and AArch64.
if system == 'linux'
  backend_tests += files('compile.c', 'access_code_test.c', 'arithmetic_code_test.c', 'sync_code_test.c')
endif

test_programs += executable('test-backend', backend_tests, dependencies: opencl_harness)
test_programs += executable('test-faults', 'faults_test.c', dependencies: opencl_harness)
