streams:
  s: { from: s.csv, columns: { t: integer, k: string, v: integer }, time: { column: t, unit: s } }
tables: { t: emp.csv, names: names.csv }
mappings: [given.*]
queries: [all.rq]
limits: { time: 1s, busy: 1s, state: 64MiB }
