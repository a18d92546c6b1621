runtime_sources += files(
  'blocks.c',
  'command_buffer.c',
  'empty.c',
  'grid.c',
  'launch.c',
  'launch_tree.c',
  'mirror.c',
  'pipe.c',
  'printf.c',
  'transfer.c',
  'variables.c',
  'workspace.c',
)
