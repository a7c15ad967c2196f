RMLTC0002c-JSON: >-
  It expects an error for a reference to a key that no item has. Keys in JSON are optional, so Ontide warns and goes on.
RMLTC0002g-JSON: >-
  It expects no error and no triples from a file that does not exist, with an iterator that is not JSONPath. Ontide
  refuses the mapping.
RMLTC0007h-CSV: &literal-graph >-
  Its graph is a literal, which its description calls an error, but its metadata expects no error and no triples. Ontide
  refuses the mapping.
RMLTC0007h-JSON: *literal-graph
