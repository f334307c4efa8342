server_dep = declare_dependency(
  link_with: static_library('server', 'server.c', dependencies: support_dep),
  dependencies: support_dep)

programs = []
needs = [server_dep]
