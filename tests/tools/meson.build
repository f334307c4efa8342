programs = ['act-model', 'pipeline']
asan_runtime = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout()
spawn_dep = declare_dependency(
  link_with: static_library('spawn', 'spawn.c',
    c_args: '-DASAN_RUNTIME="@0@"'.format(asan_runtime.strip()),
    dependencies: support_dep),
  dependencies: support_dep)
needs = [spawn_dep]
