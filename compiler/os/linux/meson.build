server_system_sources += files('heap.c')

# A cross build runs this machine's LLVM, and links the target's, from the same place under its root.
target_root = meson.get_external_property('sys_root', '')
target_llvm_headers = ['-isystem', target_root + llvm_includedir]
target_llvm_libraries = target_root + llvm_libdir
# Linked statically, the compiler starts five times as fast. Some distributions ship no such library.
cpp.find_library('clangCodeGen', static: true, dirs: target_llvm_libraries)
llvm_back_ends = ['x86codegen', 'aarch64codegen']
llvm_system_libraries = [cpp.find_library('z', static: true, dirs: target_library_folders),
                         cpp.find_library('zstd', static: true, dirs: target_library_folders),
                         cpp.find_library('m'), dependency('threads'), dependency('dl')]

# The build ID is the compiler's identity in cache keys. A fixed address saves relocating LLVM's
# tables at every start.
compiler_link_args = ['-Wl,--build-id', '-no-pie', '-l:libstdc++.a', '-static-libstdc++', '-static-libgcc']
