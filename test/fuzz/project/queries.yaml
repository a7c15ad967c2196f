streams:
  s: { from: s.csv, columns: { t: integer, k: string, v: integer }, time: { column: t, unit: s } }
  r: { from: r.csv, columns: { t: integer, k: string, w: integer }, time: { column: t, unit: s }, key: [k, t] }
  readings: { from: s.csv, time: { column: t, unit: s } }
  alarms: { from: r.csv, time: { column: t, unit: s } }
  m:
    {
      from: m.csv,
      columns: { x: integer, y: integer, a: integer, b: integer, i: integer, u: integer, f: double },
      time: { column: t, unit: s },
    }
tables:
  names: { from: names.csv, key: [k] }
  Emp: { from: emp.csv, columns: { id: integer, dept: integer, pay: decimal }, key: [id] }
  depts: { from: depts.csv, columns: { dept: integer }, key: [dept] }
mappings: [mapping.ttl]
ontologies: [site.ttl]
limits: { time: 1s, busy: 1s, state: 64MiB }
