programs = ['policies', 'formats', 'readers', 'embedding']
needs = [embed_dep, declare_dependency(sources: 'rows.c', dependencies: support_dep)]
