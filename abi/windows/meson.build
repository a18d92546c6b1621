abi_system_sources = files('channel.c', 'identity.c', 'libc.c')
# For each program that is installed.
program_resources = import('windows').compile_resources('program.rc',
  depend_files: 'program.manifest', include_directories: include_directories('.'))
