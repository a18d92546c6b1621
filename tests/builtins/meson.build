test_programs += executable('test-builtins',
  'atomics_test.c', 'code_test.c', 'conversion_test.c', 'declarations_test.c',
  'copies_test.c', 'floating_test.c', 'groups_test.c', 'media_test.c',
  'images_test.c', 'integer_test.c', 'memory_test.c', 'mipmaps_test.c',
  'packed_images_test.c', 'pictures.c', 'pipes_test.c', 'scalars.c',
  'sycl_functions_test.c',
  c_args: '-DCLANG="@0@"'.format(llvm_bindir / 'clang'),
  dependencies: opencl_harness)
