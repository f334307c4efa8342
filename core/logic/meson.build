core_sources += files(
  'advice.c', 'binding.c', 'certainty.c', 'claims.c', 'docket.c', 'dormancy.c', 'expressions.c',
  'formula.c', 'instance.c', 'lexer.c', 'mass.c', 'monitor.c', 'neighbours.c', 'population.c',
  'progression.c', 'quantities.c', 'reasoner.c', 'statements.c', 'subject.c', 'symbols.c')
