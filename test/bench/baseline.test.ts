import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { difference } from '../../bench/compare.js';
import { ROOT, runOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

describe('the benchmark', () => {
  it.each(['filter', 'average', 'rooms'])('gets the same answers from Ontide and the baseline to %s', async (query) => {
    const rows = Array.from({ length: 450 }, (_, row) => `${Math.floor(row / 3)},${row % 3},${(row * 37) % 100}.25\n`);
    const readings = join(writeProject({ 'readings.csv': `ts,sensor,value\n${rows.join('')}` }), 'readings.csv');
    const options = ['--source', `readings=${readings}`, '--query', query, '--format', 'csv'];
    const [baseline, ontide] = await Promise.all([
      startProgram(process.execPath, [join(ROOT, 'bench/peers/oxigraph.js'), query, readings]).ended,
      runOntide(['run', join(ROOT, 'bench/workload'), ...options]),
    ]);
    expect(difference(baseline.stdout, ontide.stdout)).toBeUndefined();
  });

  it('notices a wrong value, a missing row and an empty comparison', () => {
    const answer = (...values: number[]): string =>
      ['_time,sensor,v', ...values.map((value) => `2026-03-01T10:00:00Z,urn:s,${value}`)].join('\n');
    expect(difference(answer(1, 2), answer(2, 1))).toBeUndefined();
    expect(difference(answer(1, 2), answer(1, 2.001))).toContain('2.001');
    expect(difference(answer(1, 2), answer(1))).toBe('1 rows, not 2');
    expect(difference(answer(), answer())).toContain('no answers');
  });
});
