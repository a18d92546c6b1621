test_programs += executable('test-api',
  files(
    'buffer_test.c',
    'command_buffer_test.c',
    'common.c',
    'fork_test.c',
    'hints_test.c',
    'host_test.c',
    'image_test.c',
    'immutable_test.c',
    'initialize_memory_test.c',
    'loader_test.c',
    'new_memory_test.c',
    'old_headers_test.c',
    'platform_test.c',
    'queue_test.c',
    'semaphore_test.c',
    'shared_memory_test.c',
  ),
  dependencies: opencl_harness)

test_programs += executable('test-pool', 'cgroup_test.c', 'pool_test.c',
  link_with: runtime,
  dependencies: [unit_harness, runtime_dependencies])
