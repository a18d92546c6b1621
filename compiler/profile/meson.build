compiler_sources += files('doubles.c', 'line_table.c', '../bridge/dwarf.cpp')
