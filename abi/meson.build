subdir(system)

abi_library = static_library('weft-abi',
  'binary.c', 'hash.c', 'listing.c', 'message.c', 'record.c', 'spirv.c',
  abi_system_sources,
  include_directories: root,
  gnu_symbol_visibility: 'hidden',
  pic: true)

abi = declare_dependency(link_with: abi_library, include_directories: root)
