builtin_tests = files(
  'atomics_test.c', 'conversion_test.c', 'copies_test.c', 'floating_test.c', 'groups_test.c',
  'images_test.c', 'integer_test.c', 'media_test.c', 'memory_test.c', 'mipmaps_test.c',
  'packed_images_test.c', 'pictures.c', 'pipes_test.c', 'scalars.c', 'sycl_functions_test.c')
# They need Clang as a program, and LLVM for AArch64.
if system == 'linux'
  builtin_tests += files('linux/code_test.c', 'linux/declarations_test.c')
endif

test_programs += executable('test-builtins', builtin_tests,
  c_args: '-DCLANG="@0@"'.format(llvm_bindir / 'clang'),
  dependencies: opencl_harness)
