# The regimes bind every variable and blank node of a query to a term of the data. In Ontide, one that nothing outside
# its basic graph pattern uses may also match an individual that the ontology only implies.
sparql11/entailment/owlds01: >-
  It expects no answer. The ontology implies that :a has some :p, which Ontide lets the blank node _:y match.
sparql11/entailment/parent2: >-
  It expects only the parents with a named child. The ontology implies that Alice has a child, which Ontide lets the
  unselected ?child match.

# Two cases ask one query of one file and expect different answers, so no engine with one regime passes both.
sparql11/entailment/paper-sparqldl-Q1: >-
  It expects owl:Nothing among the subclasses of ex:Student, and paper-sparqldl-Q1-rdfs expects it not to be there.
  Ontide gives the RDFS answer.
