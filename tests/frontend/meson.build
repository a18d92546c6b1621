test_programs += executable('test-formats', 'formats.c', dependencies: [unit_harness, abi])

test_programs += executable('test-frontend',
  'building.c', 'descriptions.c', 'loading.c', 'options.c', 'spirv_reader.c',
  dependencies: [unit_harness, compiler_dep],
  link_language: 'cpp')

test_programs += executable('test-server', 'server.c', dependencies: [unit_harness, abi])

test_programs += executable('test-languages', 'languages.c', 'portability.c', 'spirv.c',
  dependencies: opencl_harness)
