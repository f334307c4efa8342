core_sources += files(
  'alarm.c', 'classifier.c', 'file.c', 'lag.c', 'learner.c', 'map.c', 'model.c', 'module.c', 'options.c', 'record.c')
core_sources += files('branches.c', 'chains.c', 'smooth.c')
core_sources += files(
  'alias.c', 'kinship.c', 'learner-file.c', 'succession.c', 'syllabus.c')
core_sources += files('bookmark.c', 'learner-saving.c', 'ledger.c', 'ledger-file.c', 'lock.c')
core_sources += files('alias-model.c', 'anchor.c', 'edit.c', 'notes.c')
core_sources += files('backlog.c', 'escort.c', 'knock.c', 'learner-stream.c', 'registration.c', 'standing.c')
