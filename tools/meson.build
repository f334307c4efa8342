pixbuf_dep = dependency('gdk-pixbuf-2.0', required: false)

act_model = executable('act-model',
  files(
    'model/add.c', 'model/arms.c', 'model/chains.c', 'model/edit.c', 'model/frame.c',
    'model/main.c', 'model/plot.c', 'model/polyline.c', 'model/show.c', 'model/table.c',
    'model/words.c'),
  c_args: pixbuf_dep.found() ? '-DHAVE_PIXBUF' : [],
  dependencies: [core_dep, cairo_dep, pixbuf_dep],
  install: true)
