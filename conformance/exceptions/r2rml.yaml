R2RMLTC0002f: >-
  It expects {Name} not to find the column "Name", since SQL folds an unquoted name to upper case. Ontide's columns come
  from files, where nothing is quoted, so a name always finds the column that is spelled exactly so.
R2RMLTC0019b: &data-error >-
  It expects one value that makes no valid IRI to fail the whole run. Ontide reports that row, leaves out the triples that
  need the IRI, and goes on, as a stream must.
R2RMLTC0020b: *data-error
