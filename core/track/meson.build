core_sources += files(
  'compact.c', 'conclusions.c', 'event.c', 'frame.c', 'history.c', 'path.c', 'space.c', 'state.c',
  'thinning.c',
)
