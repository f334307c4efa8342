# Each NAME.c with a folder seeds/NAME is a target. The script `run` makes the build with libFuzzer.
programs = []
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

foreach name : ['tracks', 'models', 'rules']
  if fuzzing
    program = executable(name, name + '.c', dependencies: core_dep, link_args: '-fsanitize=fuzzer')
    alias_target('fuzz-' + name, program, name == 'models' ? [gp_module, ahmm_module] : [])
  else
    program = executable('fuzz-' + name, name + '.c', 'replay.c', dependencies: core_dep,
      c_args: '-DTARGET="@0@"'.format(name))
    test(name, program, suite: 'fuzz', env: test_env, protocol: 'tap', timeout: 600,
      depends: loaded)
  endif
endforeach
