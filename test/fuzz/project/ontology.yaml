streams:
  s: { from: s.csv, columns: { t: integer, k: string, v: integer }, time: { column: t, unit: s } }
  r: { from: r.csv, columns: { t: integer, k: string, w: integer }, time: { column: t, unit: s }, key: [k, t] }
mappings: [mapping.ttl]
ontologies: [given.*]
data: [site.ttl]
queries: [classes.rq]
limits: { time: 1s, busy: 1s, state: 64MiB }
