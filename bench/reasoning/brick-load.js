// How long a server takes to load Brick, and then to register a query over three of its largest hierarchies.

import { join } from 'node:path';
import { printRow, whole } from '../report.js';
import { writeProject } from '../workload.js';
import { BRICK, BRICK_FILE, readSubclasses } from './brick.js';
import { poll, put, withServer } from './server.js';

const MOST_LOAD_MS = 3000;
const MOST_REGISTER_MS = 1000;

const EX = 'http://example.org/';
const PREFIXES = `PREFIX : <${EX}> PREFIX brick: <${BRICK}> PREFIX rr: <http://www.w3.org/ns/r2rml#>\n`;
const QUERY = `${PREFIXES}SELECT ?p ?e ?l {
  ?p a brick:Point ; brick:isPointOf ?e . ?e a brick:Equipment ; brick:hasLocation ?l . ?l a brick:Location
}`;

/** One member for each class. Every point belongs to a piece of equipment, and every piece has a location. */
function buildingOf(below) {
  const [points, equipment, locations] = ['Point', 'Equipment', 'Location'].map(below);
  const things = [
    ...points.map((kind, i) => ({ id: `p${i}`, kind, owner: `e${i % equipment.length}` })),
    ...equipment.map((kind, i) => ({ id: `e${i}`, kind, place: `l${i % locations.length}` })),
    ...locations.map((kind, i) => ({ id: `l${i}`, kind })),
  ];
  const answers = points.map((_, i) => `p${i} e${i % equipment.length} l${(i % equipment.length) % locations.length}`);
  return { things, answers, sizes: [points, equipment, locations].map(({ length }) => length) };
}

const objectMap = (predicate, object) =>
  `rr:predicateObjectMap [ rr:predicate ${predicate} ; rr:objectMap [ ${object} ] ]`;
const link = (property, column) => objectMap(`brick:${property}`, `rr:template "${EX}{${column}}"`);
const triplesMap = (table, rest) =>
  `[] rr:logicalTable [ ${table} ] ; rr:subjectMap [ rr:template "${EX}{id}" ] ; ${rest} .`;
const TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';
const THINGS = 'rr:tableName "things"';

function mapped(things, typeMaps) {
  const links = [link('isPointOf', 'owner'), link('hasLocation', 'place')];
  const rows = things.map(({ id, kind, owner, place }) => [id, kind, owner, place].join());
  return {
    settings: { tables: { things: { from: 'things.csv', key: ['id'] } }, mappings: ['mapping.ttl'] },
    files: {
      'things.csv': ['id,kind,owner,place', ...rows].join('\n'),
      'mapping.ttl': PREFIXES + [triplesMap(THINGS, links.join(' ; ')), ...typeMaps].join('\n'),
    },
  };
}

const FORMS = {
  'static RDF': (things) => {
    const facts = things.flatMap(({ id, kind, owner, place }) => [
      `:${id} a <${kind}> .`,
      ...(owner ? [`:${id} brick:isPointOf :${owner} .`] : []),
      ...(place ? [`:${id} brick:hasLocation :${place} .`] : []),
    ]);
    return { settings: { data: ['data.ttl'] }, files: { 'data.ttl': PREFIXES + facts.join('\n') } };
  },
  'a column of classes': (things) =>
    mapped(things, [triplesMap(THINGS, objectMap(TYPE, 'rr:column "kind" ; rr:termType rr:IRI'))]),
  'a map for each class': (things) =>
    mapped(
      things,
      [...new Set(things.map(({ kind }) => kind))].map((kind) =>
        triplesMap(
          `rr:sqlQuery "SELECT id FROM things WHERE kind = '${kind}'"`,
          objectMap(TYPE, `rr:constant <${kind}>`),
        ),
      ),
    ),
};

function loadAndRegister(project) {
  const started = performance.now();
  return withServer(project, async (url) => {
    const loaded = performance.now();
    await put(`${url}/queries/points`, 'application/sparql-query', QUERY);
    const { bindings } = JSON.parse(await poll(`${url}/queries/points/results`));
    const register = performance.now() - loaded;
    const given = bindings.map(({ p, e, l }) => [p, e, l].map(({ value }) => value.slice(EX.length)).join(' '));
    return { load: loaded - started, register, given };
  });
}

/** Yields the targets that are missed. */
export async function* brickLoad({ folder, suites }) {
  const { things, answers, sizes } = buildingOf(readSubclasses(suites));
  console.log(`\nLoading Brick, then registering and answering a query over ${sizes.join(' x ')} classes, in ms`);
  printRow('data', 'load', 'limit', 'register', 'limit', 'answers');
  for (const [form, make] of Object.entries(FORMS)) {
    const { settings, files } = make(things);
    const project = writeProject(folder, { ...settings, ontologies: [join(suites, BRICK_FILE)] }, files);
    const { load, register, given } = await loadAndRegister(project);
    const isRight = given.toSorted().join() === answers.toSorted().join();
    printRow(form, ...[load, MOST_LOAD_MS, register, MOST_REGISTER_MS].map(whole), isRight ? 'right' : 'wrong');
    if (!isRight) yield `${form}: the answer is wrong, with ${given.length} rows where ${answers.length} are expected`;
    if (load >= MOST_LOAD_MS) yield `${form}: loading takes ${whole(load)} ms`;
    if (register >= MOST_REGISTER_MS) yield `${form}: registering takes ${whole(register)} ms`;
  }
}
