api_system_tests = files('fork_test.c', 'host_test.c', 'semaphore_file_test.c')
pool_system_tests = files('cgroup_test.c')
