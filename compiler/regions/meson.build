compiler_sources += files('bounds.c', 'crossing.c', 'cut.c', 'keep.c', 'lockstep.c', 'meetings.c', 'stops.c',
  'waiting.c')
