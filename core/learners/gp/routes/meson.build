routes_sources = files()
