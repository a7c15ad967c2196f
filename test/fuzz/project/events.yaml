streams:
  s: { from: given.*, time: { property: 'http://e/at', unit: s } }
queries: [all.rq]
limits: { time: 1s, busy: 1s, state: 64MiB }
