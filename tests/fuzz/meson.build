# tests/fuzz/run makes the fuzzers. This only keeps their sources compiling.
static_library('fuzz-targets',
  'binary.c', 'cache.c', 'listing.c', 'object.c', 'options.c', 'printf.c', 'spirv.c',
  include_directories: root,
  implicit_include_directories: false,
  dependencies: llvm.partial_dependency(compile_args: true))
