api_system_tests = files('host_test.c', 'library_test.c')
pool_system_tests = []
