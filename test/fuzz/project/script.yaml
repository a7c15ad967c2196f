streams:
  s: { from: s.csv, time: { column: t, unit: s } }
queries: [given.sql]
limits: { time: 1s, busy: 1s, state: 64MiB }
