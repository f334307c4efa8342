core_sources += files('error.c', 'json-parse.c', 'json-reader.c', 'json-writer.c')
