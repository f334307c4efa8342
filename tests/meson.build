test_env = environment({
  'GST_PLUGIN_PATH': meson.project_build_root() / 'plugin',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_TEST_SRCDIR': meson.project_source_root(),
  'G_TEST_BUILDDIR': meson.project_build_root(),
  'OPENBLAS_NUM_THREADS': '1',
})

# What the tests load while they run.
loaded = [plugin, gp_module, ahmm_module]

subdir('support')

# Each folder sets `programs`, its test programs, and `needs`, what they link with.
foreach suite : [
  'base', 'math', 'track', 'model', 'forecast', 'sim', 'io', 'draw', 'routes', 'gp', 'elements',
  'tools', 'ahmm', 'swapping', 'vision', 'video', 'logic', 'reasoners',
  'repair', 'count', 'editing', 'brokers', 'fleet', 'saving', 'install', 'robustness', 'manual',
  'fuzz',
]
  subdir(suite)
  foreach name : programs
    program = executable(suite + '-' + name, suite / name + '.c', dependencies: needs)
    test(name, program, suite: suite, env: test_env, protocol: 'tap', timeout: 600,
      depends: loaded)
  endforeach
endforeach

subdir('bench')
