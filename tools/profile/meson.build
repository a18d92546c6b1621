tool_sources += files('chart.c', 'html.c', 'journal.c', 'lines.c', 'page.c',
  'profile.c', 'summary.c')
