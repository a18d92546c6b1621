# Small programs link in a moment against the shared library.
shared_llvm = declare_dependency(
  compile_args: ['-isystem', llvm_includedir],
  link_args: ['-L' + llvm_libdir,
              run_command(llvm_config, '--link-shared', '--libs', check: true).stdout().split()])

weft_pack = executable('weft-pack', 'pack.c', 'signature.c', '../support/text.c',
  include_directories: root,
  native: meson.is_cross_build(),
  build_rpath: llvm_libdir,
  dependencies: shared_llvm)

builtin_modules += {'libclc': custom_target('libclc.bc',
  output: 'libclc.bc',
  command: [weft_pack, 'import', '@OUTPUT@', libclc_bitcode, libclc_imports])}

# Dictionaries keep their order, so libclc comes last and loses to our own definitions.
builtin_packs = []
foreach name, module : builtin_modules
  builtin_packs += custom_target(name + '.pack',
    input: module,
    output: name + '.pack',
    command: [weft_pack, 'split', '@OUTPUT@', '@INPUT@'])
endforeach

embedded_library = custom_target('library.pack',
  input: builtin_packs,
  output: ['library.pack', 'library_pack.c'],
  command: [weft_pack, 'join', '@OUTPUT0@', '@OUTPUT1@', '@INPUT@'])

library_dep = declare_dependency(link_with: static_library('weft-library',
  'index.c', 'intrinsics.c', 'link.c', 'overload.c', 'signature.c', 'widen.c', '../bridge/retype.cpp',
  embedded_library[1],
  include_directories: root,
  c_args: target_llvm_headers,
  cpp_args: target_llvm_headers + ['-fno-exceptions']))
