project('weft', 'c', 'cpp',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'warning_level=2', 'werror=true',
                    'buildtype=release'])

# The name of each folder that holds what is particular to the system: linux or windows.
system = host_machine.system()

# Kernels follow the System V convention everywhere. WEFT_KERNEL_ABI marks the functions that they call.
kernel_abi = system == 'windows' ? '__attribute__((sysv_abi))' : ''
definitions = ['-D_GNU_SOURCE', '-DWEFT_KERNEL_ABI=' + kernel_abi,
               '-DWEFT_VERSION="@0@"'.format(meson.project_version())]
add_project_arguments(definitions, language: ['c', 'cpp'])
if meson.is_cross_build()
  add_languages('c', native: true)
  add_project_arguments(definitions, language: 'c', native: true)
endif

if system == 'windows'
  add_project_arguments('-include', meson.project_source_root() / 'abi/windows/libc.h', language: 'c')
endif

# Headers are included by their path from here, as in "abi/launch.h".
root = include_directories('.')

llvm_config = find_program('llvm-config-22', 'llvm-config', native: true,
  version: ['>=22', '<23'])
llvm_bindir = run_command(llvm_config, '--bindir', check: true).stdout().strip()
llvm_libdir = run_command(llvm_config, '--libdir', check: true).stdout().strip()
llvm_includedir = run_command(llvm_config, '--includedir', check: true).stdout().strip()

target_library_folders = meson.get_external_property('library_folders', [])

# Static, so that the archive and the wheel need only glibc.
json = meson.get_compiler('c').find_library('json-c', static: true, dirs: target_library_folders)

installed_link_args = meson.get_external_property('installed_link_args', [])

subdir('abi')
# Without LLVM for Windows, all but the compiler can be built.
has_compiler = system == 'linux' or get_option('windows_llvm') != ''
if has_compiler
  subdir('builtins')
  subdir('compiler')
else
  # What the compiler has for Windows alone needs no LLVM, and so is checked all the same.
  static_library('compiler-os', include_directories: root, sources: [
    'compiler/os/windows/connection.c', 'compiler/os/windows/crashes.c',
    'compiler/os/windows/files.c', 'compiler/os/windows/utf16.c'])
endif
subdir('runtime')
subdir('icd')
if system == 'linux'
  subdir('vendors')
endif
subdir('tools')
subdir('docs')
if get_option('development')
  if system == 'windows'
    subdir('tests/loader')
  endif
  subdir('examples')
  subdir('bench')
  subdir('tests')
endif
if get_option('wheel')
  subdir('packaging/python')
endif
