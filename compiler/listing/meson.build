listing_sources = files('clinfo.c', 'lines.c')
compiler_sources += listing_sources
