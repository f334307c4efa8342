programs = ['policies', 'formats', 'readers', 'embedding']
needs = [
  support_dep,
  embed_dep,
  declare_dependency(
    link_with: static_library('shell', 'shell.c', '../tools/spawn.c', dependencies: support_dep)),
]
