executable('observe', 'observe.c', dependencies: embed_dep)
