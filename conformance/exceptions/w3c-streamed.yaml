# Faults of the suite, as in w3c-sparql.yaml.
sparql11/cast/cast-decimal: The expected result respells terms of the data, such as 0E1 as 0.0, which makes other terms.
sparql11/csv-tsv-res/tsv03: The expected result respells the data's 1.0E6 as 1.0e6, which is another term.
