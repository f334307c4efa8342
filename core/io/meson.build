# Reading
core_sources += files(
  'binder.c', 'cell.c', 'columns.c', 'csv-reader.c', 'date.c', 'decoder.c', 'entry.c', 'fields.c',
  'glance.c', 'gpx-reader.c', 'intake.c', 'json-rows.c', 'lines.c', 'names.c', 'observer.c',
  'parser.c', 'profile.c', 'reader.c', 'scout.c', 'sorter.c', 'spool.c', 'timing.c', 'window.c')
core_deps += dependency('gio-2.0')

# Writing
core_sources += files('encoder.c', 'event-types.c', 'gaussian-writer.c')
core_sources += files(
  'changes.c', 'dialects.c', 'facts.c', 'members.c', 'snapshots.c', 'table.c', 'writer.c')
