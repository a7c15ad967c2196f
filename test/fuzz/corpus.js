// The texts from which inputs are made: those in seeds/, and the project's examples, manual and tests.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { asBytes } from './mutate.js';

export const ROOT = join(import.meta.dirname, '../..');

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((path) => statSync(join(ROOT, path)).isFile())
    .sort();

const PREFIXES = Object.entries({
  '': 'http://e/',
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  owl: 'http://www.w3.org/2002/07/owl#',
  xsd: 'http://www.w3.org/2001/XMLSchema#',
  rr: 'http://www.w3.org/ns/r2rml#',
  rml: 'http://w3id.org/rml/',
  sosa: 'http://www.w3.org/ns/sosa/',
  geo: 'http://www.opengis.net/ont/geosparql#',
  geof: 'http://www.opengis.net/def/function/geosparql/',
  uom: 'http://www.opengis.net/def/uom/OGC/1.0/',
  ontide: 'urn:ontide:',
});

/** Declares the prefixes that a text uses and lacks. */
export function withPrefixes(text) {
  const lacks = ([name]) => new RegExp(`(?<![\\w:])${name}:\\w`).test(text) && !text.includes(` ${name}: <`);
  return PREFIXES.filter(lacks).reduce((all, [name, iri]) => `PREFIX ${name}: <${iri}>\n${all}`, text);
}

const query = (extension) => ({ project: 'small/queries.yaml', file: `small/given.${extension}` });
const part = (project, extension) => ({ project: `small/${project}.yaml`, file: `small/given.${extension}` });
const WINDOW = 'FROM NAMED WINDOW :w ON <s> [RANGE PT4S STEP PT2S]';
const STARQL = 'CREATE STREAM q AS SELECT ?s FROM STREAM s [NOW - 4s, NOW] -> 2s WHERE { ?s a :Sensor }';

/**
 * Where each target's text goes. `finds` picks more seeds from the strings of the tests under a path, or from the
 * manual's blocks, and may have a way to make a whole text of a fragment.
 */
const PLACES = {
  sparql: {
    ...query('rq'),
    isTurtleLike: true,
    finds: [
      [/^(docs|test\/(languages\/sparql|lasting|geometry|ontology))/, /^(PREFIX|REGISTER|SELECT|CONSTRUCT|ASK)\b.*\{/s],
      [/^test\/(values|geometry|languages\/sparql)/, /^[\w:]+\(["?<].*\)$/, (call) => `SELECT (${call} AS ?x) {}`],
      [/^test\/languages\/sparql/, /^\[(RANGE|FROM|ROWS|PART)/, (range) => `ASK FROM STREAM <s> ${range} { ?s :v ?v }`],
      [/^test\/languages\/sparql/, /^\?\w+ .*:/, (group) => `SELECT * ${WINDOW} { WINDOW :w { ${group} } }`],
    ],
  },
  starql: {
    ...query('starql'),
    isTurtleLike: true,
    finds: [
      [/^(docs|test\/languages\/starql)/, /CREATE (STREAM \S+ AS|PULSE)/],
      [
        /^test\/languages\/starql/,
        /^(?!.*CREATE).*GRAPH.*\{/,
        (it) => `${STARQL} SEQUENCE BY StdSeq AS seq HAVING ${it}`,
      ],
    ],
  },
  view: {
    ...query('sql'),
    finds: [
      [/^(docs|test\/sql\/views)/, /^(?!.*\?\w)\s*(SELECT|WITH|CREATE|[IDR]STREAM|\w+: SELECT)\b/s],
      [/^test\/sql\/views/, /^\[(RANGE|FROM|ROWS|PART)/i, (range) => `SELECT count(*) FROM s ${range}`],
    ],
  },
  sql: {
    finds: [
      [/^test\/sql\/[\w-]+(\.test)?\.ts/, /^\s*(SELECT|WITH)\b/],
      [/^test\/(sql|geometry)/, /^(?!SELECT).* => /, (line) => `SELECT ${line.split(' => ')[0]}`],
      [/^test\/geometry/, /^ST_\w+\(.*\)$/, (call) => `SELECT ${call}`],
    ],
  },
  tessla: {
    ...query('tessla'),
    finds: [
      [/^(docs|test\/monitors\/(tessla|hosted))/, /^in \w+: /m],
      [/^test\/monitors\/tessla/, /^(?!.*^in ).*^(def|out) /ms, (text) => `in x: Events[Int]\n${text}`],
      [
        /^test\/monitors\/tessla/,
        /^(?!.*\b(def|out|in) )[\w.]*[({"].*[)}"]$/,
        (it) => `in x: Events[Int]\nout ${it} as y`,
      ],
    ],
  },
  rtlola: {
    ...query('lola'),
    finds: [
      [/^(docs|test\/monitors\/(rtlola|hosted))/, /^input \w+ ?: /m],
      [/^test\/monitors\/rtlola/, /^(output|trigger) /, (text) => `input a: Int64\ninput b: Int64\n${text}`],
      [
        /^test\/monitors\/rtlola/,
        /^(?!.*(input|output|trigger)).*\(.*\)$/,
        (it) => `input a: Int64, i: Int64, u: UInt8, f: Float64, s: String\noutput x @a := ${it}`,
      ],
    ],
  },
  r2rml: {
    ...part('mapping', 'ttl'),
    isTurtleLike: true,
    finds: [[/^(docs|test\/mapping)/, /logical(Table|Source) \[.*subject/s]],
  },
  obda: part('mapping', 'obda'),
  jsonpath: { finds: [[/^test\/mapping/, /^\$[.[]/]] },
  ontology: {
    ...part('ontology', 'ttl'),
    isTurtleLike: true,
    finds: [[/^(docs|test\/(ontology|violations))/, /^(?!.*(SELECT|ASK|rr:)).*(owl|rdfs|ontide):\w.*\.\s*$/s]],
  },
  'rdf-xml': part('ontology', 'rdf'),
  'json-ld': part('ontology', 'jsonld'),
  project: {
    project: 'small/given.yaml',
    file: 'small/given.yaml',
    finds: [[/^(docs|test\/(runtime|brokers))/, /^(streams|tables|queries|limits|access|flink|outputs):\s/]],
  },
  csv: { ...part('rows', 'csv'), isBytes: true, finds: [[/^(docs|test\/(sources|init))/, /^\w+[,;]\w+.*\n.*\d/]] },
  json: { ...part('rows', 'json'), isBytes: true, finds: [[/^(docs|test\/sources)/, /^\[\s*\{\s*"/]] },
  ndjson: { ...part('rows', 'ndjson'), isBytes: true, finds: [[/^test\/sources/, /^\{\s*"/]] },
  trace: { ...part('rows', 'trace'), isBytes: true, finds: [[/^(docs|test\/(sources|monitors))/, /^\d+: \w+.*\n/]] },
  trig: { ...part('events', 'trig'), isBytes: true, isTurtleLike: true },
  nquads: { ...part('events', 'nq'), isBytes: true },
  'json-ld-events': { ...part('events', 'jsonld'), isBytes: true },
  init: { file: 'given.csv', isBytes: true, finds: [[/^test\/(init|sources)/, /^\w+[,;]\w+.*\n.*\d/]] },
  'sql-stream': part('script', 'sql'),
  archive: { isBytes: true },
  value: { finds: [[/^test\/(values|sources)/, /^(-?P[T\d]|[+-]?\d|\{.*\}$)[^\n]{0,60}$/]] },
  'time-pattern': {},
  geometry: {
    finds: [[/^test\/geometry/, /^((<\S+> |SRID=\d+;)?(MULTI|POINT|LINE|POLY|GEOM)|0[01]0\w{20}|\{"type")/i]],
  },
  regex: { finds: [[/^test\/values\/.*regex/, /^[^\n]{2,40}$/, (pattern) => `${pattern}\t\tab1\t$1`]] },
  address: { finds: [[/^test\/(sources\/address|brokers)/, /^[\w:]+:\/\/\S+$/]] },
  pgoutput: { isBytes: true },
  'flink-part': { file: 'part', isBytes: true },
  message: {},
  http: { isBytes: true },
};

export const TARGET_NAMES = Object.keys(PLACES);

function seedOf(target, text, more) {
  const { project, file, isBytes, isTurtleLike } = PLACES[target];
  const whole = isTurtleLike ? withPrefixes(text) : text;
  // A seed spells a byte that is not UTF-8 as ‹e9›.
  const bytes = () =>
    asBytes(whole).replace(/\xE2\x80\xB9(\w+)\xE2\x80\xBA/g, (_, hex) => Buffer.from(hex, 'hex').toString('latin1'));
  return { project, file, isBytes, text: isBytes ? bytes() : whole, ...more };
}

/** For a test that has a text of its own. */
export function inputOf(target, text) {
  return { ...seedOf(target, text), target };
}

/** They are valid, and change only when this folder does. */
export function ownSeeds(target) {
  return read(`test/fuzz/seeds/${target}.txt`)
    .split(/^----\n/m)
    .map((text) => seedOf(target, PLACES[target].file ? text : text.replace(/\n$/, '')));
}

/** The sandbox's folder: a small project of our own, and the examples with their first rows. */
export function projectFiles() {
  const examples = ['examples', 'ontologies', 'queries'].flatMap(filesIn).filter((path) => !/\.(js|md)$/.test(path));
  const shorten = (path) =>
    path.endsWith('.csv') ? `${read(path).trimEnd().split('\n', 16).join('\n')}\n` : read(path);
  return new Map([
    ...examples.map((path) => [path, shorten(path)]),
    ...filesIn('test/fuzz/project').map((path) => [`small/${basename(path)}`, read(path)]),
  ]);
}

const TARGET_OF_EXTENSION = { rq: 'sparql', starql: 'starql', sql: 'view', tessla: 'tessla', lola: 'rtlola' };

/** Each stays in its own project. */
function* exampleSeeds() {
  const files = projectFiles();
  for (const [project, settings] of files) {
    if (!project.endsWith('/ontide.yaml')) continue;
    yield ['project', settings, { project, file: project }];
    const folder = project.replace('ontide.yaml', '');
    const named = settings.match(/(ontologies|queries)\/[\w/.-]+/g);
    for (const [file, text] of files) {
      if (!file.startsWith(folder) && !named.some((path) => file.startsWith(path))) continue;
      const extension = extname(file).slice(1);
      const ofTurtle = text.includes('rr:') ? 'r2rml' : 'ontology';
      const target = TARGET_OF_EXTENSION[extension] ?? (extension === 'ttl' ? ofTurtle : undefined);
      if (target) yield [target, text, { project, file }];
    }
  }
}

/** With the file's own constants filled in, and each line of a table of examples apart. */
function stringsIn(ts, path) {
  const [constants, strings] = [new Map(), []];
  const textOf = (node) => {
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isIdentifier(node)) return constants.get(node.text);
    if (!ts.isTemplateExpression(node)) return undefined;
    return node.templateSpans.reduce(
      (all, span) => all + (textOf(span.expression) ?? '') + span.literal.text,
      node.head.text,
    );
  };
  const visit = (node) => {
    if (ts.isVariableDeclaration(node) && node.initializer) constants.set(node.name.text, textOf(node.initializer));
    const text = ts.isIdentifier(node) ? undefined : textOf(node)?.replace('§', '');
    if (text) strings.push(...(text.includes(' => ') && path.includes('sql') ? text.split(/\n\s*/) : [text]));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest));
  return strings;
}

/** By target. Our own make a third of each, since most of the others name what the small project lacks. */
export async function allSeeds() {
  const { default: ts } = await import('typescript');
  const seeds = Object.fromEntries(TARGET_NAMES.map((target) => [target, []]));
  for (const [target, text, place] of exampleSeeds()) seeds[target].push(seedOf(target, text, place));
  for (const path of [...filesIn('docs'), ...filesIn('test')].filter((each) => /\.(md|ts)$/.test(each))) {
    const finds = TARGET_NAMES.flatMap((target) =>
      (PLACES[target].finds ?? []).filter(([where]) => where.test(path)).map((find) => [target, ...find]),
    );
    if (finds.length === 0) continue;
    const blocks = () =>
      Array.from(read(path).matchAll(/^```(?!console|text|sh|js\n).+\n([^]*?)^```/gm), ([, text]) => text);
    for (const text of new Set(path.endsWith('.md') ? blocks() : stringsIn(ts, path))) {
      for (const [target, , pattern, complete = String] of finds) {
        if (text.length < 3000 && pattern.test(text)) seeds[target].push(seedOf(target, complete(text)));
      }
    }
  }
  for (const [target, found] of Object.entries(seeds)) {
    const own = ownSeeds(target);
    const copies = Math.max(1, Math.round(found.length / 2 / own.length));
    seeds[target] = [...Array(copies).fill(own).flat(), ...found];
  }
  return seeds;
}
