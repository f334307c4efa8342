core_sources += files(
  'binder.c', 'cell.c', 'changes.c', 'columns.c', 'csv-reader.c', 'date.c', 'decoder.c',
  'description.c', 'dialects.c', 'encoder.c', 'entry.c', 'event-types.c', 'facts.c', 'fields.c',
  'gaussian-writer.c', 'glance.c', 'gpx-reader.c', 'intake.c', 'json-rows.c', 'lines.c',
  'members.c', 'names.c', 'observer.c', 'parser.c', 'profile.c', 'reader.c', 'scout.c',
  'snapshots.c', 'sorter.c', 'spool.c', 'table.c', 'timing.c', 'window.c', 'writer.c')
