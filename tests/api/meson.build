subdir(system)

test_programs += executable('test-api',
  files(
    'buffer_test.c',
    'callback_test.c',
    'command_buffer_test.c',
    'common.c',
    'hints_test.c',
    'image_test.c',
    'immutable_test.c',
    'initialize_memory_test.c',
    'loader_test.c',
    'new_memory_test.c',
    'old_headers_test.c',
    'platform_test.c',
    'queue_test.c',
    'semaphore_test.c',
    'semaphores.c',
    'shared_memory_test.c',
  ),
  api_system_tests,
  dependencies: opencl_harness)

test_programs += executable('test-pool', 'pool_test.c', pool_system_tests,
  link_with: runtime,
  dependencies: [unit_harness, runtime_dependencies])
