program_system_tests = files('compilers.c', 'convention_test.c', 'paths_test.c', 'process_test.c')
unit_system_tests = files('cache_test.c', 'loader_test.c')
