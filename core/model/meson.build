core_sources += files(
  'alarm.c', 'alias-model.c', 'alias.c', 'backlog.c', 'bookmark.c', 'branches.c', 'chains.c',
  'classifier.c', 'edit.c', 'escort.c', 'file.c', 'kinship.c', 'knock.c', 'lag.c', 'landmark.c',
  'learner-file.c', 'learner-saving.c', 'learner-stream.c', 'learner.c', 'ledger-file.c',
  'ledger.c', 'lock.c', 'map.c', 'model.c', 'module.c', 'notes.c', 'options.c', 'record.c',
  'registration.c', 'smooth.c', 'standing.c', 'succession.c', 'syllabus.c')
