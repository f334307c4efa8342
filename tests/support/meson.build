support_needs = [meta_dep, dependency('gio-2.0')]
asan_runtime = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout()
support_dep = declare_dependency(
  link_with: static_library('support', 'spawn.c', 'support.c',
    c_args: '-DASAN_RUNTIME="@0@"'.format(asan_runtime.strip()),
    dependencies: support_needs),
  dependencies: support_needs)

# What a test program needs to be run under the thread sanitizer.
tsan_dep = declare_dependency()
if get_option('b_sanitize') == 'thread'
  tsan_dep = declare_dependency(sources: files('tsan.c'), link_args: '-rdynamic')
endif
