streams:
  s: { from: given.*, time: { column: t, unit: s } }
queries: [all.sql]
limits: { time: 1s, busy: 1s, state: 64MiB }
