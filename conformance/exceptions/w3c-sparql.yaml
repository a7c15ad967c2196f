# Choices of Ontide's.
sparql10/syntax-sparql1/syntax-expr-05: &function >-
  The query calls a made-up extension function. Ontide refuses an unknown function by name, where SPARQL would
  silently drop every solution.
sparql10/syntax-sparql1/syntax-order-05: *function
sparql10/syntax-sparql1/syntax-order-06: *function
sparql10/syntax-sparql2/syntax-function-01: *function
sparql10/syntax-sparql2/syntax-function-02: *function
sparql10/syntax-sparql2/syntax-function-03: *function
sparql10/syntax-sparql2/syntax-function-04: *function
sparql11/syntax-query/test_4: *function
sparql11/exists/exists-graph-variable: >-
  The default graph's file must resolve <> to its own URL. Ontide gives such a file no base, so that answers do not
  depend on where a project is kept.

# Faults of the suite.
sparql11/cast/cast-decimal: The expected result respells terms of the data, such as 0E1 as 0.0, which makes other terms.
sparql11/csv-tsv-res/tsv03: The expected result respells the data's 1.0E6 as 1.0e6, which is another term.
