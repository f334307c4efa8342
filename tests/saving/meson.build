programs = ['locking', 'repeats', 'ledger', 'crashes', 'disks', 'backlog']
needs = [declare_dependency(sources: 'rig.c', dependencies: support_dep), tsan_dep]
