// The benchmark's peers give Ontide's answers, its comparison notices when they do not, and its chart is to scale.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Answers, difference } from '../../bench/compare.js';
import { chartOf } from '../../bench/peers/chart.js';
import { deployedAnswers, parseScript } from '../../bench/peers/flink/deployed.js';
import { printScript } from '../../src/flink/script.js';
import { ROOT, runOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

/** Sensors 0 and 50 share a room. */
const SENSORS = [0, 1, 50];

describe('the peers', () => {
  it.each(['filter', 'average', 'rooms'])("give Ontide's answers to %s", async (query) => {
    const rows = Array.from({ length: 450 }, (_, n) => `${Math.floor(n / 3)},${SENSORS[n % 3]},${(n * 37) % 100}.25\n`);
    const folder = writeProject({ 'readings.csv': `ts,sensor,value\n${rows.join('')}` });
    const [readings, batch] = [join(folder, 'readings.csv'), join(folder, 'answers.csv')];
    const peer = async (name: string): Promise<string> =>
      (await startProgram(process.execPath, [join(ROOT, `bench/peers/${name}.js`), query, readings, batch]).ended)
        .stdout;
    const options = ['--source', `readings=${readings}`, '--query', query, '--format', 'csv'];
    const [ontide, ...answers] = await Promise.all([
      runOntide(['run', join(ROOT, 'bench/workload'), ...options]),
      peer('oxigraph'),
      peer('script'),
      peer('typed-arrays'),
      peer('duckdb').then(() => readFileSync(batch, 'utf8')),
    ]);
    expect(answers.map((text) => difference(ontide.stdout, text) ?? 'agree')).toEqual(Array(4).fill('agree'));
  });
});

describe('the comparison', () => {
  const answer = (...values: number[]): string =>
    ['_time,sensor,v', ...values.map((value) => `2026-03-01T10:00:00Z,urn:s,${value}`)].join('\n');

  it('notices a wrong value, time or IRI, a missing row and an empty comparison', () => {
    expect(difference(answer(1, 2), answer(2, 1))).toBeUndefined();
    expect(difference(answer(1, 2), answer(1, 2.001))).toContain('2.001');
    expect(difference(answer(1), answer(1).replace(':00Z', ':01Z'))).toContain('has nothing');
    expect(difference(answer(1), answer(1).replace('urn:s', 'urn:t'))).toContain('has nothing');
    expect(difference(answer(1, 2), answer(1))).toBe('1 rows, not 2');
    expect(difference(answer(), answer())).toContain('no answers');
  });

  it("reads Flink's files, which have no header and may go on after the input", () => {
    const text = '2026-03-01 10:00:00Z,urn:s,1.0\n2026-03-01 10:00:10Z,urn:s,1.0\n';
    expect(difference(answer(1), new Answers(Date.parse('2026-03-01T10:00:00Z')).addCsv(text))).toBeUndefined();
  });
});

describe('a deployed job', () => {
  it('is run as its script has it', () => {
    const settings = { 'parallelism.default': '2' };
    const statements = ['CREATE VIEW v AS\nSELECT 1', 'EXECUTE STATEMENT SET BEGIN\n  INSERT a;\n  INSERT b;\nEND'];
    const text = printScript({
      comment: 'A job',
      settings,
      statements: statements.map((sql) => ({ comment: 'x;', sql })),
    });
    expect(parseScript(text)).toEqual({ settings, statements });
  });

  it('has answers only at the instants that are complete', () => {
    const rows = ['1000,"<urn:a",1.5,x', '2000,"<urn:a",2.0,x', '3000,"<urn:a",3.0,x'];
    const answers = deployedAnswers(writeProject({ 'rows/0': rows.join('\n'), 'marks/0': '1000,1,*\n2000,2,1000\n' }));
    expect(answers.instants).toEqual(new Map([[1, new Map([['urn:a', 1.5]])]]));
  });
});

it('draws bars to scale, and none for a peer whose answers differ', () => {
  const figures = [
    { label: 'Ontide', rate: 2e6 },
    { label: 'Fast', rate: 4e6 },
    { label: 'Wrong', rate: 9e6, fault: '1 rows, not 2' },
  ];
  const chart: string = chartOf({ filter: figures }, 'Rows a second', 'Node');
  const widths = Array.from(chart.matchAll(/<rect.* width="(\d+)"/g), ([, width]) => Number(width));
  expect(widths.map((width) => width / widths[0])).toEqual([1, 0.5]);
  expect(chart).not.toContain('Wrong');
});
