import { expect, test } from 'vitest';
import { PREFIXES } from '../support/project.js';
import { answersOf } from '../support/readings.js';

const OBJECTS = [':b', '"s"', '"s"@en', '2'];

test.each(['a', ':p'].flatMap((verb) => OBJECTS.map((object) => `${verb} ${object}`)))(
  'the compiler does not rule out a static triple that is there: %s',
  async (rest) => {
    const files = { 'ontide.yaml': 'data: [d.ttl]\nqueries: [q.rq]', 'd.ttl': `${PREFIXES} :z ${rest} .` };
    expect(await answersOf({ ...files, 'q.rq': `${PREFIXES} SELECT ?s { ?s ${rest} }` })).toEqual(['s=:z']);
  },
);
