// What the clients of the crash test do: a project with every kind of window, and a seeded list of requests to it.

import { EX, PREFIXES, type Files } from '../support/project.js';

export interface Request {
  readonly method: 'POST' | 'PUT' | 'DELETE';
  readonly path: string;
  readonly type?: string;
  readonly body?: string;
}

/** Its requests go at once, and the next step waits for them all, so that every run has one order of events. */
export interface Step {
  readonly requests: readonly Request[];
  /** For the file that grows. */
  readonly lines?: string;
  /** A query that it registers, and a time from which that has every instant. */
  readonly registers?: { readonly name: string; readonly after: number };
}

/** The second at which the rows begin. */
export const START = 1000;

export function randomFrom(seed: number): (below: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % below;
  };
}

function over(stream: string, window: string, select: string, pattern: string, operator = 'RSTREAM'): string {
  return `${PREFIXES}REGISTER ${operator} :${operator} AS ${select}
FROM NAMED WINDOW :w ON <${stream}> [${window}] WHERE { WINDOW :w { ${pattern} } }`;
}

const TOTALS = 'SELECT (COUNT(*) AS ?n) (SUM(?v) AS ?sum)';
const OF_X = '?o a :X ; :v ?v';

export const QUERIES: Readonly<Record<string, string>> = {
  stepped: over('a', 'RANGE PT10S STEP PT2S', TOTALS, OF_X),
  stepless: over('a', 'RANGE PT4S', TOTALS, OF_X),
  counted: over('b', 'ROWS 7', TOTALS, OF_X),
  unbounded: over('a', 'UNBOUNDED', TOTALS, OF_X),
  entering: over('a', 'RANGE PT6S STEP PT3S', 'SELECT ?o ?v', OF_X, 'ISTREAM'),
  leaving: over('b', 'RANGE PT5S', 'SELECT ?v', OF_X, 'DSTREAM'),
  joined: `${PREFIXES}SELECT ?v (COUNT(*) AS ?n)
FROM NAMED WINDOW :a ON <a> [RANGE PT4S STEP PT2S] FROM NAMED WINDOW :b ON <b> [RANGE PT6S STEP PT3S]
WHERE { WINDOW :a { ?o a :X ; :v ?v } WINDOW :b { ?p :v ?v } FILTER NOT EXISTS { [] :hides ?v } } GROUP BY ?v`,
  raised: over('a', 'RANGE PT3S STEP PT1S', 'CONSTRUCT { [] :high ?v }', `${OF_X} FILTER (?v > 4)`, 'ISTREAM'),
  cascade: over('raised', 'RANGE PT8S STEP PT4S CLOSED RIGHT', 'SELECT ?alert ?v', '?alert :high ?v'),
  blank: over('events', 'RANGE PT4S STEP PT4S', 'SELECT ?o ?v', '?o :v ?v'),
  filed: over('file', 'RANGE PT5S STEP PT5S', TOTALS, '?o :v ?v'),
  standing: `${PREFIXES}SELECT ?v WHERE { [] :hides ?v }`,
};

/** Each row that a stream has accepted, once. */
export function everyRowOf(stream: string): string {
  return over(stream, 'RANGE PT50S STEP PT50S', 'SELECT ?o ?v', '?o :v ?v');
}

const HEADER = 'id,kind,v,t\n';

export function projectFiles(): Files {
  const columns = 'columns: { id: integer, kind: string, v: integer, t: integer }, time: { column: t, unit: s }';
  const map = (name: string): string => `
:${name} rr:logicalTable [ rr:tableName "${name}" ] ; rr:subjectMap [ rr:template "${EX}${name}/{id}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] ,
    [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;
  return {
    'ontide.yaml': `streams:
  a: { ${columns}, key: [id, t], lateness: PT2S }
  b: { ${columns} }
  file: { ${columns}, from: file.csv, lateness: PT1S }
  events: { format: trig, time: { property: "${EX}at", unit: s } }
mappings: [mapping.ttl]
ontologies: [base.ttl]
queries: ['*.rq']`,
    'file.csv': HEADER,
    'mapping.ttl': PREFIXES + ['a', 'b', 'file'].map(map).join(''),
    'base.ttl': `${PREFIXES}:A rdfs:subClassOf :X .`,
    ...Object.fromEntries(Object.entries(QUERIES).map(([name, text]) => [`${name}.rq`, text])),
  };
}

export class Script {
  /** The second that its rows have come to. */
  now = START;
  readonly #random: (below: number) => number;
  readonly #documents = new Set(['/ontology/base']);
  #ids = 0;
  #queries = 0;

  constructor(seed: number) {
    this.#random = randomFrom(seed);
  }

  next(): Step {
    const choice = this.#random(40);
    if (choice < 8) return { requests: [this.#change()] };
    if (choice === 8 && this.#queries < 4) return this.#registration();
    // Gaps leave some changes with no instant before the next kill.
    this.now += this.#random(12) === 0 ? 9 : this.#random(2);
    const csv = (stream: string, disorder: number): Request => {
      return { method: 'POST', path: `/streams/${stream}`, type: 'text/csv', body: HEADER + this.#lines(disorder) };
    };
    const body = `${PREFIXES}_:g { [] :v ${this.#random(9)} } _:g :at ${this.now} .`;
    const event: Request = { method: 'POST', path: '/streams/events', type: 'application/trig', body };
    return { requests: [csv('a', 4), csv('b', 1), event].filter(() => this.#random(4) > 0), lines: this.#lines(3) };
  }

  /** Closes every window. Answers are compared up to `now` as it is afterwards. */
  last(): Step {
    this.now = (Math.floor(this.now / 300) + 1) * 300;
    const body = JSON.stringify({ time: new Date((this.now + 1) * 1000) });
    const path = (name: string): string => `/streams/${name}/watermark`;
    return {
      requests: ['a', 'b', 'events'].map((name) => ({ method: 'POST', path: path(name), body })),
      lines: `0,A,0,${this.now + 2}\n`,
    };
  }

  /** Some are late, some repeat a key of an earlier push, and some cannot be read. */
  #lines(disorder: number): string {
    const random = this.#random;
    const row = (): string => {
      const id = random(3) === 0 ? 0 : ++this.#ids;
      return `${id},${'ABC'[random(3)]},${random(50) === 0 ? 'x' : random(9)},${this.now - random(disorder)}\n`;
    };
    return Array.from({ length: 1 + random(6) }, row).join('');
  }

  #change(): Request {
    const random = this.#random;
    const path = ['/ontology/base', '/ontology/more', '/data/hidden'][random(3)];
    if (random(3) === 0 && this.#documents.delete(path)) return { method: 'DELETE', path };
    this.#documents.add(path);
    const triple = path.startsWith('/data') ? `[] :hides ${random(9)} .` : `:${'ABCD'[random(4)]} rdfs:subClassOf :X .`;
    return { method: 'PUT', path, type: 'text/turtle', body: PREFIXES + triple };
  }

  #registration(): Step {
    const name = `added${++this.#queries}`;
    const body = QUERIES[['stepless', 'entering', 'unbounded', 'cascade'][this.#random(4)]];
    return { requests: [{ method: 'PUT', path: `/queries/${name}`, body }], registers: { name, after: this.now + 9 } };
  }
}
