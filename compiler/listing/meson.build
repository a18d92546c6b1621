listing_sources = files('clinfo.c', 'labels.c', 'lines.c', '../os' / system / 'utf16.c')
compiler_sources += listing_sources
