act_model = executable('act-model',
  files(
    'model/chains.c', 'model/main.c', 'model/plot.c', 'model/show.c',
    'model/table.c', 'model/words.c'),
  dependencies: [core_dep, cairo_dep],
  install: true)
