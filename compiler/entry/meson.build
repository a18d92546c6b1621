compiler_sources += files('entry.c', 'outline.c', 'states.c', 'sweep.c', 'tile.c', 'totals.c')
