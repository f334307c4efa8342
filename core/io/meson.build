core_sources += files(
  'cell.c', 'columns.c', 'csv-reader.c', 'encoder.c', 'event-types.c', 'gaussian-writer.c',
  'entry.c', 'intake.c', 'jsonl-reader.c', 'lines.c', 'observer.c', 'parser.c')

core_sources += files(
  'changes.c', 'dialects.c', 'facts.c', 'members.c', 'snapshots.c', 'table.c', 'writer.c')
