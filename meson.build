project('weft', 'c', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'warning_level=2', 'werror=true',
                    'buildtype=release'])

add_project_arguments('-D_GNU_SOURCE', '-DWEFT_VERSION="@0@"'.format(meson.project_version()),
  language: ['c', 'cpp'])

# Headers are included by their path from here, as in "abi/launch.h".
root = include_directories('.')

llvm_config = find_program('llvm-config-22', 'llvm-config', version: ['>=22', '<23'])
llvm_bindir = run_command(llvm_config, '--bindir', check: true).stdout().strip()
llvm_libdir = run_command(llvm_config, '--libdir', check: true).stdout().strip()
llvm_includedir = run_command(llvm_config, '--includedir', check: true).stdout().strip()

subdir('abi')
subdir('builtins')
subdir('compiler')
subdir('runtime')
subdir('icd')
subdir('vendors')
subdir('tools')
subdir('examples')
subdir('docs')
subdir('bench')
subdir('tests')
