core_sources += files(
  'bins.c', 'calendar.c', 'counter.c', 'gazetteer.c', 'movement.c', 'sheet.c', 'spreadsheet.c')
