// Queries that take the ways through the writer which the shared cases do not. Each project's query is `q`.

import { PREFIXES } from '../../support/project.js';
import type { Trial } from './both.js';
import { over, plant, READS } from './plant.js';

const TUMBLING = 'RANGE PT4S STEP PT4S';
const reader = (head: string, pattern: string, tail = '') =>
  over(head, 'RANGE PT8S STEP PT4S CLOSED RIGHT', `WINDOW :w { ${pattern} }`, tail, 'up');

export const SHAPES: Record<string, () => [folder: string, trial?: Trial]> = {
  'empty windows, from a later instant': () => [
    plant({
      'q.rq': over('SELECT (COUNT(*) AS ?n) (MAX(?v) AS ?high)', 'RANGE PT5S STEP PT2S', `${READS} ?s :in ?room`),
    }),
    { from: '1970-01-01T00:00:11Z', until: '1970-01-01T00:01:10Z' },
  ],
  'windows with different steps': () => [
    plant({
      'q.rq': `SELECT ?s ?v ?u FROM NAMED WINDOW :w ON <readings> [RANGE PT4S STEP PT4S]
        FROM NAMED WINDOW :x ON <readings> [RANGE PT9S STEP PT6S CLOSED BOTH]
        WHERE { ${READS} OPTIONAL { WINDOW :x { ?s :reads ?u } FILTER (?u > ?v) } }`,
    }),
  ],
  'rows that find no match in a small table, or one, or several, or many': () => [
    plant(
      {
        'views.sql': `CREATE VIEW q AS SELECT RSTREAM(r.sensor, a.room, a.id, b.id AS other, c.n)
          FROM readings [RANGE 1 SECOND SLIDE 8 SECONDS] r LEFT JOIN sensors a ON a.id = r.sensor
          LEFT JOIN (SELECT id FROM sensors WHERE id < 5) b ON b.id % 2 = r.sensor
          LEFT JOIN (SELECT room, id AS n FROM sensors) c ON c.room = a.room;`,
      },
      { sensors: 12 },
    ),
  ],
  'many text keys, and a declared output': () => [
    plant(
      {
        'up.rq': over('SELECT ?s (COUNT(*) AS ?n)', TUMBLING, READS, 'GROUP BY ?s'),
        'views.sql': `CREATE VIEW q AS SELECT RSTREAM(u.s, u.n, t.room) FROM up [RANGE 4 SECONDS SLIDE 8 SECONDS] u
          JOIN sensors t ON 'http://example.org/sensor/' || t.id = u.s;`,
      },
      { sensors: 4900, declared: { up: { columns: { s: 'string', n: 'double' } } } },
    ),
  ],
  'a table of 100,000 rows': () => [
    plant(
      {
        'q.rq': over(
          'SELECT ?room (SUM(?v) AS ?sum)',
          `${TUMBLING} CLOSED RIGHT`,
          `${READS} OPTIONAL { ?s :in ?room }`,
          'GROUP BY ?room',
        ),
      },
      { sensors: 100_000 },
    ),
  ],
  'much static RDF': () => {
    const objects = ['1.5e0', '"a|b;c"@en', '7', '"it\'s é"', ':thing'];
    const triples = Array.from(
      { length: 3000 },
      (_, i) => `<http://example.org/sensor/${i >> 1}> :has ${objects[i % 5]} .`,
    );
    const query = over('SELECT DISTINCT ?s ?it', TUMBLING, `${READS} ?s :has ?it`);
    return [plant({ 'q.rq': query }, { settings: 'data: [data.ttl]' }, { 'data.ttl': PREFIXES + triples.join('\n') })];
  },
  'a large table with many matches': () => [
    plant(
      {
        'views.sql':
          'CREATE VIEW q AS SELECT RSTREAM(r.sensor, count(*) AS n) FROM readings [RANGE 4 SECONDS SLIDE 4 SECONDS] r JOIN sensors s ON s.id % 1000 = r.v GROUP BY r.sensor;',
      },
      { sensors: 6000 },
    ),
  ],
  'a cascade from ISTREAM, with rows that repeat': () => [
    plant({
      'views.sql': `CREATE VIEW up AS SELECT ISTREAM(v % 2 AS odd) FROM readings [RANGE 6 SECONDS SLIDE 2 SECONDS];
        CREATE VIEW q AS SELECT RSTREAM(odd, count(*) AS n) FROM up [RANGE 4 SECONDS SLIDE 4 SECONDS] GROUP BY odd;`,
    }),
  ],
  'a cascade from a view with no window': () => [
    plant({
      'views.sql': `CREATE VIEW up AS SELECT sensor, v FROM readings WHERE v > 3;
        CREATE VIEW q AS SELECT DSTREAM(sensor, max(v) AS high) FROM up [RANGE 4 SECONDS SLIDE 2 SECONDS] GROUP BY sensor;`,
    }),
  ],
  'a cascade from a count of empty windows': () => [
    plant({
      'up.rq': over('CONSTRUCT { :plant :count ?n }', TUMBLING, `{ SELECT (COUNT(*) AS ?n) WHERE { ${READS} } }`),
      'q.rq': reader('SELECT (MIN(?n) AS ?least)', ':plant :count ?n'),
    }),
  ],
  'a cascade with blank nodes': () => [
    plant({
      'up.rq': over('CONSTRUCT { [] :of ?s ; :level ?v }', TUMBLING, `${READS} FILTER (?v > 5)`),
      'q.rq': reader('SELECT ?s (SUM(?v) AS ?sum)', '?alarm :of ?s ; :level ?v', 'GROUP BY ?s'),
    }),
  ],
  'NOT EXISTS with a comparison': () => [
    plant({
      'q.rq': over(
        'SELECT ?s ?v',
        TUMBLING,
        `${READS} FILTER NOT EXISTS { WINDOW :w { ?s :reads ?u } FILTER (?u > ?v) }`,
      ),
    }),
  ],
};
