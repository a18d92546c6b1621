compiler_sources += files('arguments.c', 'build.c', 'describe.c', 'direct.c',
  'executable.c', 'files.c', 'link.c', 'load.c', 'source.c',
  '../bridge/clang.cpp', '../bridge/consumer.cpp', '../bridge/lenience.cpp',
  '../bridge/module.cpp')

clang_headers = llvm_libdir / 'clang' / '22' / 'include'
foreach name, header : {'prelude': files('prelude.cl'),
                        'extensions': files('extensions.cl'),
                        'lenient': files('lenient.cl'),
                        'stand_in': files('stand_in.cl'),
                        'opencl_c_base': clang_headers / 'opencl-c-base.h'}
  compiler_sources += custom_target(name + '_text.h',
    input: header,
    output: name + '_text.h',
    command: [find_program('sed'), '-f', files('quote.sed'), '@INPUT@'],
    capture: true)
endforeach
