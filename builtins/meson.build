# Compiles the built-in library to bitcode. compiler/library/ packs and embeds it.

builtin_sources = [
  'arithmetic/bfloat16.cl',
  'arithmetic/common.cl',
  'arithmetic/conversions.cl',
  'arithmetic/geometric.cl',
  'arithmetic/integer.cl',
  'arithmetic/media.cl',
  'arithmetic/relational.cl',
  'arithmetic/shuffles.cl',
  'enqueue/enqueue.cl',
  'enqueue/ndrange.cl',
  'group/algorithms.cl',
  'group/clock.cl',
  'group/sub_group_arithmetic.cl',
  'group/sub_group_shuffles.cl',
  'group/sub_group_votes.cl',
  'group/work_group.cl',
  'image/addressing.cl',
  'image/blocks.cl',
  'image/formats.cl',
  'image/functions.cl',
  'image/integers.cl',
  'image/mipmaps.cl',
  'memory/address_spaces.cl',
  'memory/atomics.cl',
  'memory/atomics_c11.cl',
  'memory/copies.cl',
  'memory/fences.cl',
  'memory/pipes.cl',
  'memory/vectors.cl',
  'maths/half.cl',
  'maths/large_angle.cl',
  'maths/reduced_precision.cl',
]

# Each of these is compiled for float and for double: see maths/real.h.
maths_sources = [
  'maths/basic.cl',
  'maths/exponential.cl',
  'maths/inverse_trigonometric.cl',
  'maths/logarithm.cl',
  'maths/power.cl',
  'maths/remainder.cl',
  'maths/software_fma.cl',
  'maths/special.cl',
  'maths/trigonometric.cl',
]

subdir('libclc')

builtin_compile = [
  find_program(llvm_bindir / 'clang'), '-cc1', '-triple', 'spir64-unknown-unknown',
  '-cl-std=CL3.0', '-cl-fp32-correctly-rounded-divide-sqrt', '-O2', '-ffp-contract=off',
  '-relaxed-aliasing', '-fno-jump-tables', '-fno-ident', '-no-enable-noundef-analysis',
  '-fgnuc-version=4.2.1',
  '-Wall', '-Wextra', '-Werror', '-I', meson.project_source_root(),
]

# Clang's quick table of declarations forgets a name's other overloads once one is defined.
builtin_declarations = custom_target('opencl-c.pch',
  input: 'declarations.h',
  output: 'opencl-c.pch',
  command: [builtin_compile, '-x', 'cl', '-emit-pch', '-fno-pch-timestamp', '@INPUT@',
            '-internal-isystem', run_command(llvm_bindir / 'clang', '-print-resource-dir',
                                             check: true).stdout().strip() / 'include',
            '-o', '@OUTPUT@'])

# A short branch on data costs more in vector code than computing both of its sides.
prefer_selects = ['-mllvm', '-phi-node-folding-threshold=40', '-mllvm', '-bonus-inst-threshold=40',
                  '-mllvm', '-two-entry-phi-node-folding-threshold=80']

builtin_units = []
foreach source : builtin_sources
  builtin_units += [[source, '', []]]
endforeach
foreach source : maths_sources
  builtin_units += [[source, '_float', ['-DIS_DOUBLE=0']], [source, '_double', ['-DIS_DOUBLE=1']]]
endforeach

builtin_modules = {}
foreach unit : builtin_units
  name = unit[0].split('.')[0].underscorify() + unit[1]
  builtin_modules += {name: custom_target(name + '.bc',
    input: unit[0],
    output: name + '.bc',
    depfile: name + '.d',
    command: [builtin_compile, prefer_selects, unit[2], '-include-pch', builtin_declarations,
              '-emit-llvm-bc', '@INPUT@', '-dependency-file', '@DEPFILE@', '-MT', '@OUTPUT@',
              '-o', '@OUTPUT@'])}
endforeach

# Prints maths/polynomials.h. It needs __float128, so x86-64.
executable('fit-polynomials', 'maths/fit/fit.c',
  dependencies: meson.get_compiler('c').find_library('m'),
  build_by_default: false)
