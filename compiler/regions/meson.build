compiler_sources += files('bounds.c', 'crossing.c', 'cut.c', 'keep.c', 'lockstep.c', 'stops.c',
  'waiting.c')
