cpp = meson.get_compiler('cpp')

# Each folder adds its own sources, and the wrappers in bridge/ that it needs.
compiler_sources = files('pipeline.c')
subdir('os')
subdir('library')
subdir('support')
subdir('listing')
subdir('program')
subdir('frontend')
subdir('spirv')
subdir('blocks')
subdir('printf')
subdir('variables')
subdir('debug')
subdir('sanitize')
subdir('ir')
subdir('lower')
subdir('target')
subdir('analysis')
subdir('plan')
subdir('transform')
subdir('emit')
subdir('backend')
subdir('profile')

llvm_link_args = ['-L' + target_llvm_libraries]
foreach name : ['CodeGen', 'Frontend', 'Options', 'Parse', 'Serialization', 'Sema',
                'APINotes', 'Analysis', 'AnalysisLifetimeSafety', 'ASTMatchers', 'Edit', 'AST',
                'Lex', 'Basic', 'Support']
  llvm_link_args += '-lclang' + name
endforeach
llvm_link_args += run_command(llvm_config, '--link-static', '--libs',
  llvm_back_ends, 'passes', 'linker', 'bitreader', 'bitwriter', 'coverage',
  'frontenddriver', 'frontendhlsl', 'frontendopenmp', 'option', 'symbolize',
  check: true).stdout().split()
llvm_link_args += '-Wl,--gc-sections'
if cpp.has_link_argument('-fuse-ld=lld')
  llvm_link_args += '-fuse-ld=lld'
endif

llvm = declare_dependency(
  compile_args: target_llvm_headers,
  link_args: llvm_link_args,
  dependencies: llvm_system_libraries)

compiler_library = static_library('weft-compiler', compiler_sources,
  cpp_args: ['-fno-exceptions', '-DNDEBUG'],
  include_directories: root,
  implicit_include_directories: false,
  dependencies: llvm.partial_dependency(compile_args: true))

# For weft-compiler and for pass-level tests, which also need link_language: 'cpp'.
compiler_dep = declare_dependency(link_with: compiler_library,
  dependencies: [library_dep, abi, json, llvm])

weft_compiler = executable('weft-compiler',
  'server/command_line.c', 'server/guard.c', 'server/main.c',
  'server/serve.c', 'server/symbolise.c', server_system_sources, program_resources,
  dependencies: compiler_dep,
  implicit_include_directories: false,
  link_language: 'cpp',
  link_args: compiler_link_args + installed_link_args,
  install: true,
  install_dir: get_option('libdir') / 'weft')
