compiler_sources += files('arithmetic.c', 'atomics.c', 'calls.c', 'composites.c', 'constants.c',
  'conversions.c', 'debug.c', 'debug_variables.c', 'enqueue.c', 'functions.c', 'grammar.c',
  'groups.c', 'ids.c', 'images.c', 'instructions.c', 'kernels.c', 'memory.c', 'opencl_std.c',
  'reader.c', 'scan.c', 'symbols.c', 'types.c', 'work_items.c')

spirv_grammar = (dependency('SPIRV-Headers', native: true).get_variable('includedir')
                 / 'spirv' / 'unified1')
compiler_sources += custom_target('spirv_names.h',
  input: [spirv_grammar / 'spirv.h', files('../../abi/spirv_numbers.h'),
          spirv_grammar / 'extinst.opencl.std.100.grammar.json'],
  output: 'spirv_names.h',
  command: [find_program('sed'), '-nEf', files('names.sed'), '@INPUT@'],
  capture: true)
