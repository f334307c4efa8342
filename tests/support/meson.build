support_needs = [meta_dep, dependency('gio-2.0')]
support_dep = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: support_needs),
  dependencies: support_needs)
