import { expect, test } from 'vitest';
import { nodesOf } from '../../src/plan/walk.js';
import { compile } from './plant.js';
import { compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';

const times = (count, part, between = ' ') => Array.from({ length: count }, (_, i) => part(i)).join(between);
const either = (i) => `{ ?s :limit ?a${i} } UNION { ?s :in ?b${i} }`;

test.each([
  ['joined unions', (n) => `WINDOW :w { ?o :by ?s } ${times(n, either)}`],
  ['alternatives in a path', (n) => `?a ${times(n, () => '(:feeds|^:feeds)', '/')} ?b`],
  ['nested optional unions', (n) => times(n, (i) => `${either(i)} OPTIONAL {`) + '}'.repeat(n)],
  ['nested negated unions', (n) => times(n, (i) => `${either(i)} MINUS {`) + '}'.repeat(n)],
])('a plan grows no faster than its query: %s', (_, where) => {
  const size = (n) => nodesOf(compile(`SELECT * ON keyed { ${where(n)} }`).program.plan).length;
  expect(size(24)).toBeLessThan(3 * size(12));
});

test('a mapping with a WHERE for each subclass is one scan', async () => {
  const kinds = Array.from({ length: 100 }, (_, i) => `K${i}`);
  const map = (kind: string) =>
    `[] rr:logicalTable [ rr:sqlQuery "SELECT id AS n FROM things WHERE kind = '${kind}'" ] ;
       rr:subjectMap [ rr:template "http://example.org/{n}" ; rr:class :${kind} ] .`;
  const files = {
    'ontide.yaml': 'tables: { things: t.csv }\nmappings: [m.ttl]\nontologies: [o.ttl]\nqueries: [q.rq]',
    't.csv': 'id,kind\na,K1\nb,K99\nc,other\n',
    'm.ttl': PREFIXES + kinds.map(map).join('\n'),
    'o.ttl': PREFIXES + kinds.map((kind) => `:${kind} rdfs:subClassOf :Thing .`).join('\n'),
    'q.rq': `${PREFIXES}SELECT ?x { ?x a :Thing }`,
  };
  const project = await loadProject(writeProject(files));
  const { plan } = compilerFor(project).compile('q', project.queries[0].source).program;
  expect(nodesOf(plan).filter(({ kind }) => kind === 'scan')).toHaveLength(1);
  expect(await answersOf(files)).toEqual(['x=:a', 'x=:b']);
});
