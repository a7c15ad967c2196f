// What needs no cluster: refusals, fingerprints and the text of a script.

import { describe, expect, it } from 'vitest';
import { printScript } from '../../../src/flink/script.js';
import { OntideError } from '../../../src/values/errors.js';
import { PREFIXES, writeProject } from '../../support/project.js';
import { compiled } from './both.js';
import { over, plant, READS } from './plant.js';
import { randomProject } from './random-projects.js';

const STEPPED = 'RANGE PT4S STEP PT2S';
const rq = (window: string, pattern = READS, head = 'SELECT *') => ({ 'q.rq': over(head, window, pattern) });

/** Each with the construct that is named, and the file and text that are pointed at. */
const REFUSALS: [Record<string, string>, string, string, string][] = [
  [rq('ROWS 3'), 'which counts rows', 'q.rq', ':w ON'],
  [rq('RANGE PT4S'), 'which has no step', 'q.rq', ':w ON'],
  [rq('UNBOUNDED STEP PT2S'), 'which does not slide', 'q.rq', ':w ON'],
  [rq('RANGE P1M STEP P1M'), 'which follows a calendar', 'q.rq', ':w ON'],
  [rq('NOW'), 'which has an instant for each event', 'q.rq', ':w ON'],
  [rq('RANGE PT1S STEP PT0.0005S'), 'whose instants are not whole milliseconds', 'q.rq', ':w ON'],
  [{ 'q.rq': 'SELECT * WHERE { ?s :in ?room }' }, 'a query with no window', 'q.rq', 'SELECT'],
  [
    rq(STEPPED, `${READS} FILTER (REGEX(STR(?s), "a") || ?v > 1)\nFILTER REGEX(STR(?s), STR(?v))`),
    'REGEX',
    'q.rq',
    'REGEX',
  ],
  [rq(STEPPED, 'WINDOW :w { ?s (:reads|^:reads)+ ?other }'), 'a path of any length', 'q.rq', '+ ?other'],
  [
    {
      'up.rq': over('SELECT ?s', 'ROWS 1', READS),
      'views.sql': 'CREATE VIEW q AS SELECT s FROM up [RANGE 2 SECONDS SLIDE 2 SECONDS];',
    },
    'which counts rows',
    'up.rq',
    ':w ON',
  ],
  [
    {
      'views.sql': `CREATE VIEW other AS SELECT u FROM readings [RANGE 2 SECONDS SLIDE 2 SECONDS], UNNEST(ARRAY[v, 1]) AS t(u);
        CREATE VIEW q AS SELECT u FROM readings [RANGE 4 SECONDS SLIDE 2 SECONDS], UNNEST(ARRAY[v, 2]) AS t(u);`,
    },
    'UNNEST',
    'views.sql',
    'UNNEST(ARRAY[v, 2])',
  ],
];

describe('a query that Flink would answer otherwise', () => {
  it.each(REFUSALS)('is refused by name and at its place (%#)', async (queries, construct, file, text) => {
    const { code, message, location } = await compiled(plant(queries), 'q').catch((error) => error);
    expect({ code, message }).toEqual({ code: 'unsupported', message: expect.stringContaining(construct) });
    expect(location.file).toContain(file);
    expect(location.excerpt.slice(location.column - 1).slice(0, text.length)).toBe(text);
  });

  it('is written once it is changed as the hint says', async () => {
    const share = (count: string) => plant(rq(STEPPED, READS, `SELECT (${count} / COUNT(DISTINCT ?s) / 3 AS ?share)`));
    await expect(compiled(share('COUNT(*)'), 'q')).rejects.toMatchObject({ hint: expect.stringMatching(/to doubles/) });
    await expect(compiled(share('xsd:double(COUNT(*))'), 'q')).resolves.toHaveProperty('script');
  });

  it('is refused at a place, or else written, whatever it is', async () => {
    let written = 0;
    for (const language of ['SPARQL', 'CQL', 'STARQL'] as const) {
      for (let seed = 1; seed <= Number(process.env.LAW_RUNS ?? 4); seed++) {
        await compiled(writeProject(randomProject(language, seed)), 'q').then(
          () => written++,
          (error) => expect(error instanceof OntideError && error.location, String(error.stack)).toBeTruthy(),
        );
      }
    }
    expect(written).toBeGreaterThan(2);
  });
});

describe('a job', () => {
  const query = rq(STEPPED, `${READS} ?s :at ?room`);
  const under = (axioms: string, settings = '') =>
    plant(query, { settings: `ontologies: [o.ttl]\n${settings}` }, { 'o.ttl': PREFIXES + axioms });
  const IS_AT = ':in rdfs:subPropertyOf :at .';

  it('has a fingerprint that follows what it does, and not where or when it runs', async () => {
    const { fingerprint } = await compiled(under(IS_AT), 'q');
    const elsewhere = await compiled(under(`${IS_AT} :A rdfs:subClassOf :B .`), 'q', {
      parallelism: 2,
      from: '1970-01-01T00:00:09Z',
    });
    expect(elsewhere.fingerprint).toBe(fingerprint);
    expect((await compiled(under(`:at owl:inverseOf :in .`), 'q')).fingerprint).not.toBe(fingerprint);
  });

  it('has checkpoints, and the settings of the project', async () => {
    const { script } = await compiled(under(IS_AT, 'flink: { settings: { state.backend.type: rocksdb } }'), 'q');
    expect(printScript(script)).toContain("SET 'execution.checkpointing.interval'");
    expect(script.settings).toMatchObject({ 'state.backend.type': 'rocksdb', 'parallelism.default': '4' });
  });

  it('takes no setting that would change its answers', async () => {
    const folder = under(IS_AT, 'flink: { settings: { table.local-time-zone: Asia/Tokyo } }');
    const fault = {
      message: 'a job needs table.local-time-zone to be UTC',
      location: expect.objectContaining({ line: 8 }),
    };
    await expect(compiled(folder, 'q')).rejects.toMatchObject(fault);
  });
});
