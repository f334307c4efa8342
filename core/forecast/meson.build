core_sources += files(
  'archive.c', 'coast.c', 'consensus.c', 'cues.c', 'experience.c', 'forecaster.c', 'gate.c',
  'hedge.c', 'mixture.c', 'motion.c', 'perceptron.c', 'predictor.c', 'rehearsal.c', 'search.c',
  'wagers.c')
