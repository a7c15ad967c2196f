RMLTC0019b-JSON: >-
  It expects one value that makes no valid IRI to fail the whole run. Ontide reports that row, leaves out the triples that
  need the IRI, and goes on, as a stream must.
