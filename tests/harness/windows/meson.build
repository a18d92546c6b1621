harness_system_sources = files('commands.c', 'environment.c', 'files.c', 'memory.c', 'processes.c',
                               'wide.c')
# Where Wine shows this machine's files.
drive = 'Z:'
program_suffix = '.exe'

if not has_compiler
  executable('absent-compiler', 'absent_compiler.c', include_directories: root)
endif
