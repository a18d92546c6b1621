compiler_sources += files('check.c', 'indirect.c', 'label.c', 'options.c', 'pool.c', 'reach.c',
  'supported.c')
