core_sources += files(
  'clock.c', 'compact.c', 'conclusions.c', 'course.c', 'event.c', 'filter.c', 'frame.c',
  'history.c', 'jitter.c', 'laps.c', 'leap.c', 'observation.c', 'path.c', 'register.c',
  'replay.c', 'reversal.c', 'sources.c', 'space.c', 'state.c', 'thinning.c', 'tracker.c',
  'trend.c', 'watch.c')
