# The example, built in the tree. modules.c builds it again as an outsider would.
shared_module('act-nearest', '../../sdk/example/nearest.c', dependencies: core_dep)

programs = ['methods', 'replacing', 'modules', 'endurance']
needs = [declare_dependency(sources: 'rig.c', dependencies: support_dep), tsan_dep]
