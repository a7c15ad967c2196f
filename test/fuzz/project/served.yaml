streams:
  s: { columns: { t: timestamp, k: string, v: integer }, time: t }
  r: { from: r.csv, columns: { t: integer, k: string, w: integer }, time: { column: t, unit: s }, key: [k, t] }
  events: { format: jsonld, time: { property: 'http://e/at' } }
mappings: [mapping.ttl]
ontologies: [site.ttl]
queries: [classes.rq]
limits: { time: 1s, busy: 1s, state: 64MiB }
