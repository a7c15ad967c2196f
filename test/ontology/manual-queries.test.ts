// The manual's examples of equal individuals and of queries about the ontology do what it says.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/command.js';
import { EX, PREFIXES } from '../support/project.js';
import { answersOf } from '../support/readings.js';

const SECTIONS = readFileSync(join(ROOT, 'docs/reasoning.md'), 'utf8').split(/^## /m);
const section = (title: string): string => SECTIONS.find((text) => text.startsWith(title)) as string;
const block = (text: string, language: string): string =>
  PREFIXES + text.split(`\`\`\`${language}\n`)[1].split('```')[0];

test('readings count once under the name that the model has', async () => {
  const text = section('Equal individuals');
  const files = {
    'ontide.yaml': `
streams:
  readings: { from: r.csv, columns: { dev: integer, t: integer }, time: { column: t, unit: s } }
data: [d.ttl]
mappings: [m.ttl]
queries: [q.rq]`,
    'r.csv': 'dev,t\n1,1\n1,2\n2,3\n',
    'm.ttl': `${PREFIXES} [] rr:logicalTable [ rr:tableName "readings" ] ; rr:subjectMap [ rr:template "${EX}o{dev}-{t}" ] ;
      rr:predicateObjectMap [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}dev{dev}" ] ] .`,
    'd.ttl': block(text, 'turtle'),
    'q.rq': block(text, 'sparql'),
  };
  expect(await answersOf(files)).toEqual(['10: n=2 room=:lab']);
});

const ASKING = section('Asking about the ontology');

test.each(Array.from(ASKING.matchAll(/^\| `(.*?)` +\| (`.*`) +\|$/gm), (row) => row.slice(1)))(
  '%s gives %s',
  async (pattern, shown) => {
    const lines = await answersOf({
      'ontide.yaml': 'ontologies: [o.ttl]\nqueries: [q.rq]',
      'o.ttl': block(ASKING, 'turtle'),
      'q.rq': `${PREFIXES} SELECT DISTINCT ?x { ${pattern} }`,
    });
    expect(lines.map((line) => `\`${line.slice('x='.length)}\``).join(', ')).toBe(shown);
  },
);
