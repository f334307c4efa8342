core_sources += files(
  'bins.c', 'calendar.c', 'counter.c', 'forks.c', 'gazetteer.c', 'movement.c', 'sheet.c',
  'spreadsheet.c')
