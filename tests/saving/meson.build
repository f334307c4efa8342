programs = ['locking', 'repeats', 'ledger', 'crashes', 'disks']
needs = [declare_dependency(sources: 'rig.c', dependencies: support_dep)]
