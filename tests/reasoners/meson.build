programs = ['policies', 'formats', 'readers', 'embedding']
needs = [
  spawn_dep,
  embed_dep,
  declare_dependency(
    link_with: static_library('shell', 'shell.c', dependencies: spawn_dep)),
]
