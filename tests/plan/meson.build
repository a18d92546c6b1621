test_programs += executable('test-plan', '../backend/compile.c',
  'choices_test.c', 'text_test.c',
  dependencies: opencl_harness)
test_programs += executable('test-trial', 'trial_test.c', '../../runtime/jit/trial.c',
  dependencies: unit_harness)
