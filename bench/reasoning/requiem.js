// How long the queries of the REQUIEM suite take to register, over sources that give every class and property.

import { join } from 'node:path';
import { Ontide } from '../../dist/index.js';
import { printRow, whole } from '../report.js';
import { writeProject } from '../workload.js';
import { readGroups } from './requiem-queries.js';

const MOST_MS = 1000;

const EX = 'http://example.org/';
const TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
const AT = '2026-03-01T10:00:00Z';
const WINDOW_END = '2026-03-01T10:00:10Z';

// Every source says that one thing is in every class and has every property to itself, so each query has one answer.
function factsOf({ classes, links, attributes }) {
  return [
    ...classes.map((iri) => `<${EX}1> <${TYPE}> <${iri}> .`),
    ...links.map((iri) => `<${EX}1> <${iri}> <${EX}1> .`),
    ...attributes.map((iri) => `<${EX}1> <${iri}> 1 .`),
  ].join('\n');
}

function tablesOf({ classes, links, attributes }) {
  const pairs = [
    ...classes.map((iri) => [TYPE, `rr:constant <${iri}>`]),
    ...links.map((iri) => [iri, `rr:template "${EX}{o}"`]),
    ...attributes.map((iri) => [iri, 'rr:column "o"']),
  ];
  const maps = pairs.map(
    (
      [predicate, object],
      i,
    ) => `[] rr:logicalTable [ rr:tableName "t${i}" ] ; rr:subjectMap [ rr:template "${EX}{s}" ] ;
      rr:predicateObjectMap [ rr:predicate <${predicate}> ; rr:objectMap [ ${object} ] ] .`,
  );
  return {
    settings: {
      tables: Object.fromEntries(pairs.map((_, i) => [`t${i}`, { from: `t${i}.csv` }])),
      mappings: ['mapping.ttl'],
    },
    files: {
      ...Object.fromEntries(pairs.map((_, i) => [`t${i}.csv`, 's,o\n1,1\n'])),
      'mapping.ttl': ['PREFIX rr: <http://www.w3.org/ns/r2rml#>', ...maps].join('\n'),
    },
  };
}

function streamOf(vocabulary) {
  const event = `<${EX}e> { ${factsOf(vocabulary)} } <${EX}e> <http://www.w3.org/ns/prov#generatedAtTime> "${AT}" .\n`;
  return { settings: { streams: { s: { from: 's.trig', retain: 'PT1H' } } }, files: { 's.trig': event } };
}

const FORMS = {
  tables: tablesOf,
  'static RDF': (vocabulary) => ({ settings: { data: ['data.ttl'] }, files: { 'data.ttl': factsOf(vocabulary) } }),
  'RDF stream': streamOf,
};

const inWindow = ({ head, pattern }) =>
  `${head} FROM NAMED WINDOW <${EX}w> ON <s> [RANGE PT10S STEP PT10S] WHERE { WINDOW <${EX}w> { ${pattern} } }`;

/** The time that each query takes to register, and the number of rows in its answer. */
async function register(folder, { ontology, vocabulary, queries }, make) {
  const { settings, files } = make(vocabulary);
  const ontide = await Ontide.open(writeProject(folder, { ...settings, ontologies: [ontology] }, files));
  const outcomes = [];
  try {
    for (const [index, query] of queries.entries()) {
      const text = settings.streams ? inWindow(query) : `${query.head} WHERE { ${query.pattern} }`;
      const started = performance.now();
      await ontide.register(`q${index}`, text);
      const subscription = await ontide.subscribe({ query: `q${index}` });
      outcomes.push({ name: query.name, ms: performance.now() - started, subscription, rows: 0 });
    }
    if (settings.streams) await ontide.watermark('s', WINDOW_END);
    await ontide.settled();
  } finally {
    await ontide.close();
  }
  for (const outcome of outcomes) {
    for await (const { bindings } of outcome.subscription) outcome.rows += bindings.length;
  }
  return outcomes;
}

/** Yields the targets that are missed. */
export async function* requiem({ folder, suites }) {
  console.log('\nThe slowest query of each REQUIEM ontology to compile and register, in ms');
  printRow('ontology', 'queries', 'terms', ...Object.keys(FORMS), 'limit');
  for await (const group of readGroups(join(suites, 'requiem'))) {
    const slowest = [];
    for (const [form, make] of Object.entries(FORMS)) {
      const outcomes = await register(folder, group, make);
      slowest.push(Math.max(...outcomes.map(({ ms }) => ms)));
      for (const { name, ms, rows } of outcomes) {
        if (ms >= MOST_MS) yield `${group.name} ${name}, ${form}: ${whole(ms)} ms`;
        if (rows !== 1) yield `${group.name} ${name}, ${form}: ${rows} rows in place of 1`;
      }
    }
    const terms = Object.values(group.vocabulary).flat().length;
    printRow(group.name, ...[group.queries.length, terms, ...slowest, MOST_MS].map(whole));
  }
}
