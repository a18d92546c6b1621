api_system_tests = files('exit_test.c', 'host_test.c', 'library_test.c')
pool_system_tests = []

shared_library('destructor', 'destructor.c', name_prefix: '')
