citybench/q12.rspql: It selects ?p, but groups by ?service alone. The error says that ?p is neither grouped nor aggregated.
