// The soak's queries. Each text has its name in a constant or a variable, so no two are alike.

import { EX, PREFIXES } from '../support/project.js';

export interface Query {
  readonly name: string;
  readonly extension: string;
  readonly text: string;
  /** It has an instant each second, so it can be taken as changes. */
  readonly isStepped?: boolean;
  /** No axiom or static fact bears on it, so evaluating its past under today's gives the same. */
  readonly isPlain?: boolean;
  /** A monitor or a script: it is registered, and not sent as a subscription's own text. */
  readonly mustRegister?: boolean;
  /** Other queries that its script registers, which are removed after it. */
  readonly parts?: readonly string[];
  /** For ISTREAM: the text that gives its whole answers. */
  readonly whole?: string;
}

/** No window or pattern reaches back further than so many steps. */
export const REACH = 3;

function rspQl(name: string, select: string, pattern: string, tail = ''): Query {
  const windows = [':w ON <readings>', ...(pattern.includes('WINDOW :e') ? [':e ON <events>'] : [])];
  const from = windows.map((window) => `FROM NAMED WINDOW ${window} [RANGE PT3S STEP PT1S]`).join(' ');
  const text = `${PREFIXES}SELECT ${select} ${from} WHERE { ${pattern} } ${tail}`;
  return { name, extension: 'rq', text, isStepped: true };
}

const alerts = (name: string, least: number): Query =>
  rspQl(name, `?r (?v AS ?${name})`, `WINDOW :w { ?r a :Alert ; :v ?v } FILTER (?v > ${least})`);

/**
 * `least` is about 900, and a reading's value is under 1000. A plan remembers the last 16,384 IRIs that it gave, which
 * would pass for a leak in the first minutes. So those that no axiom re-plans give only numbers, but for `FRESH`.
 */
export const KINDS_OF_QUERY: readonly ((name: string, least: number) => Query)[] = [
  alerts,
  (name) =>
    rspQl(
      name,
      `?room (COUNT(DISTINCT ?r) AS ?${name}) (SUM(?v) AS ?sum)`,
      'WINDOW :w { ?r a :Alert ; :by ?s ; :v ?v } ?s :in ?room',
      'GROUP BY ?room',
    ),
  (name) =>
    rspQl(name, '?e ?r', `WINDOW :e { ?e :checks ?r } WINDOW :w { ?r a :Alert } FILTER (!REGEX(STR(?e), "^${name}"))`),
  (name, least) => ({
    name,
    extension: 'rq',
    isPlain: true,
    text: `${PREFIXES}SELECT ?x (?y AS ?${name}) FROM STREAM <readings>
      WHERE { { ?a :by ?s ; :v ?x FILTER (?x > ${least + 50}) } NEXT { ?b :by ?s ; :v ?y } WITHIN PT1S }`,
  }),
  (name, least) => ({
    name,
    extension: 'starql',
    isStepped: true,
    text: `${PREFIXES}CREATE STREAM ${name} AS SELECT ?s FROM STREAM readings [NOW-1s, NOW]->1s WHERE { ?s :in ?room }
      SEQUENCE BY StdSeq AS seq HAVING EXISTS i < j IN seq, ?x, ?y:
        GRAPH i { [] a :Alert ; :by ?s ; :v ?x } AND GRAPH j { [] :by ?s ; :v ?y } AND ?x - ?y > ${least - 600}`,
  }),
  (name, least) => ({
    name,
    extension: 'sql',
    isStepped: true,
    isPlain: true,
    text: `CREATE VIEW ${name} AS SELECT count(*) AS n, sum(v) AS total FROM (
      SELECT id, max(v) AS v FROM readings [RANGE 2 SECONDS SLIDE 1 SECOND]
      WHERE v > ${least - 500} AND id NOT LIKE '%${name}' GROUP BY id) AS each_id`,
  }),
  (name, least) => ({
    name,
    extension: 'sql',
    isPlain: true,
    text: `CREATE VIEW ${name} AS SELECT a.v, b.v AS lower
      FROM readings a NEXT { a.sensor = b.sensor AND b.v < a.v - ${least} } WITHIN 1 SECOND readings b`,
  }),
  (name, least) => ({
    name,
    extension: 'lola',
    mustRegister: true,
    text: `input v: Int64\noutput ${name} eval when v > ${least + 50} with v - v.last(or: 0)`,
  }),
  (name, least) => ({
    name,
    extension: 'tessla',
    mustRegister: true,
    text: `in v: Events[Int]\nout filter(v - prev(v), v > ${least + 50}) as ${name}`,
  }),
];

/** It only comes and goes, since an output that is read adds its newest rows to the row log for hours. */
export function cascade(name: string, least: number): Query {
  const text = `CREATE VIEW ${name}_high AS SELECT id, v FROM readings WHERE v > ${least + 50};
    CREATE VIEW ${name} AS SELECT id, v + 1 AS v FROM ${name}_high`;
  return { name, extension: 'sql', text, mustRegister: true, parts: [`${name}_high`] };
}

/** No IRI comes twice, so its plan gives up remembering them while the server is being filled. */
export const FRESH: Query = {
  name: 'fresh',
  extension: 'rq',
  text: `${PREFIXES}SELECT ?r FROM NAMED WINDOW :w ON <readings> [RANGE PT1S STEP PT1S]
    WHERE { WINDOW :w { ?r :v ?v } FILTER (?v >= 800) }`,
};

const PULSES: Query = {
  name: 'heights',
  extension: 'rq',
  isStepped: true,
  text: `${PREFIXES}SELECT (COUNT(*) AS ?n) (SUM(?top) AS ?sum) FROM NAMED WINDOW :w ON <pulses> [RANGE PT2S STEP PT1S]
    WHERE { SELECT (MAX(?v) AS ?top) { WINDOW :w { ?p :height ?v } } GROUP BY (STR(?p) AS ?iri) }`,
};

/** 100 kB at each instant, to fill the connection of a client that stalls. */
export const BULKY = rspQl('bulky', `(COUNT(*) AS ?n) ("${'.'.repeat(100_000)}" AS ?pad)`, 'WINDOW :w { ?r :v ?v }');

const { text: whole } = alerts('entering', 900);
const ENTERING = {
  name: 'entering',
  extension: 'rq',
  whole,
  text: whole.replace('SELECT', 'REGISTER ISTREAM :in AS $&'),
};

/** They run from the first step to the last. */
export const STANDING: readonly Query[] = [
  ...KINDS_OF_QUERY.map((kind, i) => kind(`standing${i}`, 900)),
  ENTERING,
  FRESH,
  PULSES,
];

export function countBetween(from: string, to: string): string {
  return `${PREFIXES}SELECT (COUNT(DISTINCT ?e) AS ?n) FROM NAMED WINDOW <${EX}w> ON <readings> [FROM "${from}" TO "${to}"]
    WHERE { WINDOW :w { ?e :by ?s } }`;
}
