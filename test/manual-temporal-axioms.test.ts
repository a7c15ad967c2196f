// The example of the page on temporal axioms gives what the page says, and so do the turbines' queries that rest on them.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../src/index.js';
import { answers, spans } from './ontology/temporal/site.js';
import { ROOT } from './support/command.js';

const [PAGE] = readFileSync(join(ROOT, 'docs/temporal-axioms.md'), 'utf8').split('\n## ');
const block = (language: string): string => new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'm').exec(PAGE)![1];
const lines = (start: string): string[][] =>
  PAGE.split('\n')
    .filter((line) => line.startsWith(`| ${start}`))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim().replaceAll('`', '')),
    );

const [[, ...seconds], [, ...values]] = [...lines('Second'), ...lines('Value')];
const site = { axioms: block('turtle'), rows: values.map((value, i) => `a:${value}@${seconds[i]}`).join(' ') };

test.each(lines('`'))('%s', async (type, from, until) => {
  expect(await spans(site, `?x a ${type}`)).toBe(`+a@${from}${until && ` -a@${until}`}`);
});

test('the alarm is raised once and cleared once', async () => {
  expect(await answers({ ...site, query: block('sparql') })).toBe('3: sensor=:a');
  expect(await answers({ ...site, query: block('sparql').replace('ISTREAM', 'DSTREAM') })).toBe('9: sensor=:a');
});

test.each([
  ['alarmRaised', '15:00 t2'],
  ['alarmCleared', '30:00 t2'],
  ['needsAttention', '15:00 t1, 20:00 t2, 25:00 v3, 30:00 v3, 35:00 v3, 40:00 v3'],
])("the turbines' %s", async (name, expected) => {
  const found: string[] = [];
  for await (const { time, bindings } of replay(join(ROOT, 'examples/turbine'), { queries: [name] })) {
    const minute = new Date(time!).toISOString().slice(14, 19);
    found.push(...bindings.map(({ sensor }) => `${minute} ${sensor.value.split('/').at(-1)}`));
  }
  expect(found.join(', ')).toBe(expected);
});
