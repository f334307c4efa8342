act_live = executable('act-live', 'act-live.c',
  dependencies: [meta_dep, dependency('gio-unix-2.0')],
  install: true)
