// The acceptance cases of windowed queries, a second way: their rows are pushed to a server, which is killed and started
// again. Each query is then asked with `after`, by name for its stored answers, and by text for those of its stored rows.

import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { WebSocket } from 'ws';
import { parse, stringify } from 'yaml';
import { withProject, type Case, type Suite } from './suite.js';

const COMMAND = join(import.meta.dirname, '../dist/bin/ontide.js');
const TOPICS = ['core', 'sparql'];
const PUSHES_A_STREAM = 7;
const PATIENCE = 60_000;

interface Checker {
  parseCsv(text: string): string[][];
  difference(expected: string, actual: string): string | undefined;
}

interface Stream {
  from?: string;
  format?: string;
  readonly time: string | { readonly column: string };
  readonly lateness?: string;
}

interface Settings extends Record<string, unknown> {
  readonly streams: Record<string, Stream>;
  readonly tables?: Record<string, { from: string }>;
}

interface Message {
  readonly type: string;
  readonly time?: string;
  readonly message?: string;
  readonly vars: readonly string[];
  readonly bindings?: readonly Record<string, { type: string; value: string } | undefined>[];
}

const line = (cells: readonly string[]): string => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join();

/** The cases give times in seconds, or in UTC. */
function millisOf(cell: string): number {
  return /^\d+$/.test(cell) ? Number(cell) * 1000 : Date.parse(/Z|[+-]\d\d:\d\d$/.test(cell) ? cell : `${cell}Z`);
}

/** The case's project with streams that are pushed to, and the rows of each in the order in which a replay has them. */
function prepare(folder: string, checker: Checker): { yaml: string; bodies: [string, string][]; times: number[] } {
  const settings = parse(readFileSync(join(folder, 'ontide.yaml'), 'utf8')) as Settings;
  const bodies: [string, string][] = [];
  let times: number[] = [];
  for (const [name, stream] of Object.entries(settings.streams)) {
    const [header, ...rows] = checker.parseCsv(readFileSync(resolve(folder, stream.from ?? ''), 'utf8'));
    const column = header.indexOf(typeof stream.time === 'string' ? stream.time : stream.time.column);
    if (stream.lateness === undefined) rows.sort((a, b) => millisOf(a[column]) - millisOf(b[column]));
    times = times.concat(rows.map((row) => millisOf(row[column])));
    for (const size = Math.ceil(rows.length / PUSHES_A_STREAM); rows.length > 0;) {
      const cells = [header, ...rows.splice(0, size)];
      bodies.push([name, cells.map((row) => row.map((cell) => cell && line([cell])).join()).join('\n')]);
    }
    delete stream.from;
    delete stream.format;
  }
  for (const table of Object.values(settings.tables ?? {})) table.from = resolve(folder, table.from);
  for (const section of ['mappings', 'ontologies', 'data', 'queries']) {
    settings[section] = (settings[section] as string[] | undefined)?.map((path) => resolve(folder, path));
  }
  return { yaml: stringify(settings), bodies, times: times.sort((a, b) => a - b) };
}

/** The server is killed when `use` is over. */
async function withServer<T>(project: string, use: (url: string) => Promise<T>): Promise<T> {
  const args = [COMMAND, 'serve', project, '--port', '0', '--data-dir', join(project, 'store')];
  const child = spawn(process.execPath, args);
  let errors = '';
  child.stderr.on('data', (text: Buffer) => (errors += text.toString()));
  const closed = once(child, 'close');
  try {
    const [url] = (await Promise.race([once(child.stdout, 'data'), closed])) as unknown[];
    if (!Buffer.isBuffer(url)) throw new Error(errors);
    return await use(url.toString().trim());
  } finally {
    child.kill('SIGKILL');
    await closed;
  }
}

async function post(url: string, type: string, body: string): Promise<void> {
  const response = await fetch(url, { method: 'POST', body, headers: { 'Content-Type': type } });
  const reply = await response.text();
  if (!response.ok) throw new Error(reply);
}

/** As CSV, up to and including `until`. */
async function ask(url: string, request: object, until: number): Promise<string> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'subscribe', id: 'a', ...request }));
  const lines: string[] = [];
  let vars: readonly string[] = [];
  try {
    for await (const [data] of on(socket, 'message', { signal: AbortSignal.timeout(PATIENCE) })) {
      const { type, time = '', bindings = [], ...rest } = JSON.parse(String(data)) as Message;
      if (type === 'error') throw new Error(rest.message);
      if (type === 'subscribed') lines.push(line(['_time', ...(vars = rest.vars)]));
      if (Date.parse(time) > until) break;
      for (const binding of bindings) {
        const terms = vars.map((name) => binding[name]);
        lines.push(line([time, ...terms.map((term) => (term?.type === 'bnode' ? '_:' : '') + (term?.value ?? ''))]));
      }
      if (Date.parse(time) === until) break;
    }
  } finally {
    socket.terminate();
  }
  return lines.join('\n');
}

/** By the query's name, and the way in which it was asked. */
function answersIn(
  folder: string,
  expected: ReadonlyMap<string, string>,
  checker: Checker,
): Promise<Map<string, unknown>> {
  const { yaml, bodies, times } = prepare(folder, checker);
  const args = existsSync(join(folder, 'args')) ? readFileSync(join(folder, 'args'), 'utf8') : '';
  const [first, last] = [times[0], times[times.length - 1]];
  // A service goes on where a replay stops, which is no earlier than the last row and the last answer.
  const untilOf = (csv: string): number =>
    Date.parse(/--until\s+(\S+)/.exec(args)?.[1] ?? '') ||
    checker.parseCsv(csv).reduce((latest, [time]) => Math.max(latest, Date.parse(time) || latest), last);
  const end = Math.max(last, ...[...expected.values()].map(untilOf));
  const watermark = JSON.stringify({ time: new Date(end + Math.max(60_000, (end - first) / 10)) });

  return withProject({ 'ontide.yaml': yaml }, async (project) => {
    await withServer(project, async (url) => {
      for (const [stream, body] of bodies) await post(`${url}/streams/${stream}`, 'text/csv', body);
      for (const stream of new Map(bodies).keys()) {
        await post(`${url}/streams/${stream}/watermark`, 'application/json', watermark);
      }
    });
    return withServer(project, async (url) => {
      const answers = new Map<string, unknown>();
      const after = new Date(first - 1).toISOString();
      for (const [query, csv] of expected) {
        const { text } = (await (await fetch(`${url}/queries/${query}`)).json()) as { text: string };
        for (const [way, request] of Object.entries({ name: { query, after }, text: { text, after } })) {
          answers.set(`${query} by ${way}`, await ask(url, request, untilOf(csv)).catch((error: unknown) => error));
        }
      }
      return answers;
    });
  });
}

function casesIn(root: string, name: string, checker: Checker): Case[] {
  const folder = join(root, name);
  const read = (file: string) =>
    [basename(file, '.csv'), readFileSync(join(folder, 'expected', file), 'utf8')] as const;
  const files = readdirSync(join(folder, 'expected')).map(read);
  const expected = new Map(files.filter(([, csv]) => csv.startsWith('_time')));
  let answers: Promise<Map<string, unknown>> | undefined;
  return [...expected].flatMap(([query, csv]) =>
    [`${query} by name`, `${query} by text`].map((asked) => ({
      name: `${name} ${asked}`,
      run: async (note) => {
        const actual = (await (answers ??= answersIn(folder, expected, checker))).get(asked);
        if (typeof actual !== 'string') throw actual;
        note('answers', actual);
        const fault = checker.difference(csv, actual);
        if (fault) throw new Error(fault);
      },
    })),
  );
}

export const STORED: Suite = {
  name: 'stored',
  leastRate: 1,
  // The acceptance cases lie beside the suites, with their own way to compare answers.
  cases: async (suites) => {
    const root = join(suites, '../cases');
    const checker = (await import(pathToFileURL(join(root, 'check.mjs')).href)) as Checker;
    const names = TOPICS.flatMap((topic) => readdirSync(join(root, topic)).map((name) => `${topic}/${name}`));
    return names
      .filter((name) => existsSync(join(root, name, 'expected')))
      .flatMap((name) => casesIn(root, name, checker));
  },
};
