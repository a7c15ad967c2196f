import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { limited } from '../limits/project.js';
import { COUNT, liveProject, second, SUM, windowed } from '../runtime/live-project.js';
import { ROOT, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';
import { lacks } from '../support/servers.js';
import { ask, Client, post, serverOf } from './client.js';

const MANUAL = readFileSync(join(ROOT, 'docs/operations.md'), 'utf8');

async function scrape(url: string): Promise<Record<string, number>> {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n').filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ''), Number(line.replace(/.* /, ''))]));
}

async function busyServer(): Promise<string> {
  const folder = liveProject(SUM, ['lateness: PT0S'], { 'all.rq': windowed('?o ?v', 'RANGE PT1H STEP PT10S') });
  const url = await serverOf(folder);
  await post(`${url}/streams/a?watermark=${second(10)}`, 'text/csv', 'id,v,t\n1,1,5\n2,2,6\n2,2,6\n3,3,1\n4,x,7\n');
  await Promise.all(['q', 'all'].map((name) => fetch(`${url}/queries/${name}/results`)));
  return url;
}

describe('/metrics', () => {
  it('tells of rows, lag, state, backlog, latency and the process', async () => {
    const url = await busyServer();
    const before = Date.now() / 1000;
    const metrics = await scrape(url);
    const rows = (outcome: string): number => metrics[`ontide_stream_rows_total{stream="a",outcome="${outcome}"}`];
    expect(['accepted', 'late', 'duplicate', 'rejected'].map(rows)).toEqual([2, 1, 1, 1]);
    expect(metrics).toMatchObject({
      'ontide_stream_rejected_rows{stream="a"}': 1,
      'ontide_push_latency_seconds_bucket{stream="a",le="+Inf"}': 1,
      'ontide_push_backlog_bytes{stream="a"}': 0,
      'ontide_query_up{query="q"}': 1,
      'ontide_query_answers_total{query="all"}': 2,
      'ontide_query_backlog_rows{query="q"}': 0,
      'ontide_query_latency_seconds_count{query="q"}': 1,
    });
    for (const lag of ['stream_watermark_lag_seconds{stream="a"}', 'query_lag_seconds{query="q"}']) {
      expect(before - 10.001).toBeLessThan(metrics[`ontide_${lag}`]);
      expect(Date.now() / 1000 - 9.999).toBeGreaterThan(metrics[`ontide_${lag}`]);
    }
    expect(Object.keys(metrics)).not.toContain('ontide_stream_watermark_lag_seconds{stream="b"}');
    expect(metrics['ontide_query_state_bytes{query="all"}']).toBeGreaterThan(0);
    expect(metrics.process_resident_memory_bytes).toBeGreaterThan(0);
    const names = Object.keys(metrics).flatMap(
      (series) => /^ontide_\w+?(?=_bucket|_sum|_count|\{|$)/.exec(series) ?? [],
    );
    expect(names.filter((name) => !MANUAL.includes(`\`${name}\``))).toEqual([]);
  });

  it.each([
    ['a.csv', 'id,v,t\n1,1,1\n', `${'x'.repeat(2000)}\n`, /a\.csv:3:1: .*limits\.line/],
    ['a.json', '[{"id":1,"v":1,"t":1}]', 'oops\n', /a\.json:1:\d+: not valid JSON/],
  ])('tells that a fault keeps %s from being read, until it is written anew', async (file, good, bad, reason) => {
    const folder = limited(liveProject(SUM, [`from: ${file}`], { [file]: good }), 'line: 1KiB');
    const url = await serverOf(folder);
    const errorAt = async (ready: number): Promise<unknown> => {
      const gauge = async () => (await scrape(url))['ontide_stream_ready{stream="a"}'];
      await expect.poll(gauge, { timeout: 20_000 }).toBe(ready);
      return (await (await fetch(`${url}/streams/a`)).json()).error;
    };
    expect(await errorAt(1)).toBeUndefined();
    appendFileSync(join(folder, file), bad);
    expect(await errorAt(0)).toMatch(reason);
    writeFileSync(join(folder, file), good);
    expect(await errorAt(1)).toBeUndefined();
  });

  it('keeps no series of what clients have named, or of a query that has gone', async () => {
    const url = await busyServer();
    const series = async (): Promise<string[]> => Object.keys(await scrape(url)).filter((key) => /^ontide/.test(key));
    const before = await series();
    await ask(`${url}/queries/more`, 'PUT', COUNT);
    expect(await series()).toContain('ontide_query_up{query="more"}');
    await fetch(`${url}/queries/more`, { method: 'DELETE' });
    await post(`${url}/streams/nowhere`, 'text/csv', 'a\n1');
    await (await Client.connect(url)).ask({ type: 'subscribe', id: 1, name: 'mine', text: COUNT });
    expect(await series()).toEqual(before);
    expect(await scrape(url)).toMatchObject({ ontide_adhoc_queries: 1, ontide_websockets: 1 });
  });

  it.skipIf(lacks('promtool'))("passes promtool, as do the manual's alerts", async () => {
    const input = await (await fetch(`${await busyServer()}/metrics`)).text();
    const checked = await startProgram('promtool', ['check', 'metrics'], { input }).ended;
    expect(checked).toEqual({ status: 0, stdout: '', stderr: '' });
    const [rules] = /^groups:[^`]*/m.exec(MANUAL) ?? [''];
    const cwd = writeProject({ 'rules.yaml': rules });
    const { status, stdout } = await startProgram('promtool', ['check', 'rules', 'rules.yaml'], { cwd }).ended;
    expect([status, stdout]).toEqual([0, expect.stringMatching(/SUCCESS: [1-9]/)]);
    const unknown = rules.match(/ontide_\w+/g)?.filter((name) => !input.includes(name));
    expect(unknown).toEqual(['ontide_output_up']);
  });
});
