compiler_sources += files('access.c', 'address.c', 'atomic.c', 'axes.c', 'call.c', 'checks.c',
  'control.c', 'cost.c', 'guess.c', 'instruction.c', 'lanes.c', 'neighbours.c', 'updates.c', 'repeat.c', 'schedule.c', 'search.c', 'shape.c',
  'sub_group.c', 'swaps.c', 'tiles.c', 'transfer.c', 'values.c')
