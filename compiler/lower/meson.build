compiler_sources += files(
  'aliases.c',
  'arithmetic.c',
  'inline.c',
  'inputs.c',
  'retarget.c',
  'simplify.c',
  'split.c',
  'work_items.c',
)
