core_sources += files('error.c', 'json-reader.c', 'json-writer.c')
