test_programs += executable('test-stages', 'stages_test.c', dependencies: unit_harness)
