core_sources += files(
  'clock.c', 'compact.c', 'conclusions.c', 'course.c', 'event.c', 'filter.c', 'frame.c',
  'history.c', 'jitter.c', 'jump.c', 'laps.c', 'observation.c', 'path.c', 'replay.c', 'space.c', 'state.c',
  'thinning.c', 'tracker.c',
)
