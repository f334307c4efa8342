core_sources += files(
  'compact.c', 'conclusions.c', 'course.c', 'event.c', 'filter.c', 'frame.c', 'history.c',
  'jitter.c', 'jump.c', 'laps.c', 'path.c', 'space.c', 'state.c', 'thinning.c', 'tracker.c',
)
