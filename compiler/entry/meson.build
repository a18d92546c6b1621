compiler_sources += files('entry.c', 'states.c', 'sweep.c', 'tile.c', 'totals.c')
