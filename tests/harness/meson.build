harness_basics = [abi, dependency('threads'), meson.get_compiler('c').find_library('m')]
subdir(system)

built_compiler = has_compiler ? 'compiler/weft-compiler' : 'tests/harness/windows/absent-compiler'

# For tests that link the runtime's or the compiler's code.
unit_harness = declare_dependency(
  link_with: static_library('harness',
    'emulation.c', 'expect.c', 'leaks.c', 'runner.c', 'skip.c', 'support.c', harness_system_sources,
    c_args: ['-DTEST_BUILD_ROOT="@0@"'.format(drive + meson.project_build_root()),
             '-DTEST_SOURCE_ROOT="@0@"'.format(drive + meson.project_source_root()),
             '-DTEST_BUILT_COMPILER="@0@"'.format(built_compiler + program_suffix),
             '-DTEST_HAS_COMPILER=@0@'.format(has_compiler),
             '-DTEST_IS_CROSS_BUILT=@0@'.format(meson.is_cross_build())],
    include_directories: root,
    dependencies: dependency('OpenCL').partial_dependency(compile_args: true)),
  include_directories: root,
  dependencies: harness_basics)

# For tests that reach Weft as an application does, through the ICD loader.
opencl_harness = declare_dependency(
  link_with: static_library('opencl-harness', 'opencl.c', include_directories: root),
  dependencies: [unit_harness, dependency('OpenCL')])

executable('faulty-tests', 'faulty_tests.c', dependencies: unit_harness)
test_programs += executable('test-harness', 'harness_test.c', dependencies: unit_harness)
