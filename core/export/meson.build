core_sources += files('digest.c', 'geojson.c', 'graphviz.c', 'report.c')
