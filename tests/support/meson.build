support_needs = [meta_dep, dependency('gio-2.0')]
support_dep = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: support_needs),
  dependencies: support_needs)

# What a test program needs to be run under the thread sanitizer.
tsan_dep = declare_dependency()
if get_option('b_sanitize') == 'thread'
  tsan_dep = declare_dependency(sources: files('../swapping/tsan.c'), link_args: '-rdynamic')
endif
