compiler_sources += files('aliases.c', 'arithmetic.c', 'bits.c', 'form.c', 'inline.c', 'inputs.c', 'locals.c',
  'privates.c', 'retarget.c', 'simplify.c', 'split.c', 'totals.c', 'work_items.c')
