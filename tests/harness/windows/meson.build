harness_system_sources = files('commands.c', 'environment.c', 'files.c', 'memory.c', 'processes.c',
                               'self.c', 'wide.c')
# Where Wine shows this machine's files.
drive = 'Z:'
program_suffix = '.exe'

if not has_compiler
  executable('absent-compiler', 'absent_compiler.c', dependencies: abi)
endif
