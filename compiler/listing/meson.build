listing_sources = files('clinfo.c', 'lines.c', '../os' / system / 'utf16.c')
compiler_sources += listing_sources
