test_programs += executable('test-backend', 'passes_test.c', 'running_test.c',
  dependencies: opencl_harness)

test_programs += executable('test-trial', 'trial_test.c', '../../runtime/jit/trial.c',
  dependencies: unit_harness)
test_programs += executable('test-faults', 'faults_test.c', dependencies: opencl_harness)
