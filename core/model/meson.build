core_sources += files(
  'alarm.c', 'classifier.c', 'file.c', 'lag.c', 'learner.c', 'map.c', 'model.c', 'module.c', 'options.c', 'record.c')
core_sources += files('branches.c', 'chains.c', 'smooth.c')
core_sources += files(
  'alias.c', 'kinship.c', 'learner-file.c', 'succession.c', 'syllabus.c')
core_sources += files('learner-saving.c', 'lock.c')
