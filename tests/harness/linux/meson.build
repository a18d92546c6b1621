harness_system_sources = files('commands.c', 'environment.c', 'files.c', 'memory.c', 'processes.c',
                               'self.c')
harness_basics += dependency('dl')
# What stands before this machine's paths.
drive = ''
program_suffix = ''
