programs = ['act-model', 'pipeline']
asan_runtime = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout()
needs = [
  support_dep,
  declare_dependency(
    link_with: static_library('spawn', 'spawn.c', dependencies: support_dep),
    compile_args: '-DASAN_RUNTIME="@0@"'.format(asan_runtime.strip())),
]
