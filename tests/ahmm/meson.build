programs = ['inference', 'learning', 'lifetime']
needs = [
  ahmm_parts_dep,
  declare_dependency(
    link_with: static_library('ahmm-rig', 'networks.c', 'scenes.c', dependencies: ahmm_parts_dep)),
]

foreach name : ['table', 'speed']
  program = executable('bench-ahmm-' + name, name + '.c', '../bench/measure.c', dependencies: needs)
  benchmark('ahmm-' + name, program, suite: name == 'table' ? 'long' : [], env: test_env,
    timeout: 900)
endforeach
