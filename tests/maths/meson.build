test_programs += executable('test-maths', 'accuracy.c', 'formats.c', 'functions.c', 'identities.c',
  dependencies: [opencl_harness, dependency('mpfr', version: '>=4.2')])

test_programs += executable('test-library', 'linking.c', '../../compiler/support/text.c',
  '../../compiler/support/memory.c', '../../compiler/ir/inspect.c',
  build_rpath: llvm_libdir,
  link_language: 'cpp',
  dependencies: [unit_harness, library_dep, meson.is_cross_build() ? llvm : shared_llvm])
