program_system_tests = files('compilers.c', 'guest_test.c', 'process_test.c', 'rationing_test.c')
unit_system_tests = files('cache_test.c', 'loader_test.c')

test_programs += executable('test-aarch64-relocations',
  'aarch64_relocation_test.c', meson.project_source_root() / 'runtime/arch/aarch64/relocate.c',
  dependencies: [unit_harness, runtime_dependencies])

rationed = ['aligned_alloc', 'calloc', 'free', 'getcwd', 'malloc', 'mmap64', 'munmap',
            'pthread_create', 'realloc', 'reallocarray', 'strdup', 'tsearch']
shared_library('weft-rationed', 'rationing.c',
  objects: libweft.extract_all_objects(recursive: false),
  link_with: runtime,
  dependencies: runtime_dependencies,
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic', '-Wl,--wrap=' + ',--wrap='.join(rationed)])
