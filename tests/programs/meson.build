# An object like a compiled kernel's, but from C, so that the loader is tested by itself.
loader_fixture = custom_target('fixture.o', input: 'fixture.c', output: 'fixture.o',
  command: [llvm_bindir / 'clang', '--target=@0@-linux-gnu'.format(host_machine.cpu_family()),
            '-O2', '-g', '-fPIC', '-ffreestanding', '-fno-stack-protector',
            '-DWEFT_KERNEL_ABI=', '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@',
            '-c', '@INPUT@', '-o', '@OUTPUT@'],
  depfile: 'fixture.d',
  build_by_default: true)

subdir(system)

test_programs += executable('test-programs-units',
  'cache_test.c', 'cpu_test.c', 'entries.c', 'fixture_code.c', 'format_test.c',
  'imports_test.c', 'loader_test.c', 'local_size_test.c', unit_system_tests,
  link_with: runtime,
  dependencies: [unit_harness, runtime_dependencies])

test_programs += executable('test-programs',
  'argument_test.c', 'caching_test.c', 'compiler_test.c', 'enqueue_test.c', 'helpers.c',
  'kernel_test.c', 'launch_test.c', 'limits_test.c', 'printf_test.c', 'program_test.c',
  'progress_test.c', 'stored_test.c', 'tuner_test.c', 'variable_access_test.c', 'variant_test.c',
  program_system_tests,
  dependencies: opencl_harness)
