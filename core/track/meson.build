core_sources += files(
  'clock.c', 'compact.c', 'conclusions.c', 'course.c', 'event.c', 'filter.c', 'frame.c',
  'history.c', 'jitter.c', 'laps.c', 'leap.c', 'line.c', 'observation.c', 'path.c', 'replay.c',
  'reversal.c', 'sources.c', 'space.c', 'state.c', 'thinning.c', 'tracker.c', 'watch.c',
)
