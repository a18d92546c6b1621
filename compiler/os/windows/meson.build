target_llvm_headers = []
foreach folder : ['source/llvm', 'source/clang', 'build', 'build/tools/clang']
  target_llvm_headers += ['-isystem', get_option('windows_llvm') / folder / 'include']
endforeach
target_llvm_libraries = get_option('windows_llvm') / 'build/lib'
llvm_back_ends = ['x86codegen']
# Clang names LTO and plug-ins in code that Weft never calls, and this linker looks before it discards.
llvm_system_libraries = declare_dependency(
  link_args: ['-lLLVMLTO', '-lLLVMPlugins', '-lLLVMExtensions',
              '-lpthread', '-lntdll', '-lole32', '-luuid', '-lversion', '-lws2_32'])

# With no date, the header holds a hash of the file, which is the compiler's identity in cache keys.
compiler_link_args = ['-Wl,--Xlink=-Brepro', '-Wl,--wrap=abort',
                      '-Wl,--stack,@0@'.format(96 * 1024 * 1024)]
