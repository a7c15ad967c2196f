// Rows and events, by each way in: a project's file, a file in pieces, a body, a broker's message and `ontide push`.

import { cutterFor } from '../../../dist/cli/push/formats.js';
import { readMonitor } from '../../../dist/monitors/index.js';
import { GRAPH_COLUMNS } from '../../../dist/plan/catalog.js';
import { readPayload } from '../../../dist/sources/brokers/payloads.js';
import { createStreamDecoder, decodeBody } from '../../../dist/sources/decode.js';
import { iri } from '../../../dist/values/term.js';
import { UTC } from '../../../dist/values/time.js';
import { lineCount } from '../judge.js';
import { runMonitor } from './languages.js';
import { projectFile } from './projects.js';

const COLUMNS = Object.entries({
  t: 'integer',
  k: 'string',
  v: 'double',
  n: 'decimal',
  at: 'timestamp',
  day: 'date',
  on: 'boolean',
  place: 'geometry',
}).map(([name, type]) => ({ name, type }));
const TIME_PROPERTY = 'http://e/at';
const SHAPE = { tick: 1000, zone: UTC, nulls: [''], header: true, timeUnit: 1e9, keepsText: true };
const clock = () => 0;

async function decode(shape, format, text, judge) {
  const bytes = Buffer.from(text, 'latin1');
  const lines = lineCount(text);
  for (const name of ['rows', 'body']) judge.texts.set(name, text);
  await judge.attempt(async () => {
    const decoder = createStreamDecoder(shape, { name: 'rows', format, bytes: { kind: 'file' } }, false, clock);
    const step = 1 + (bytes.length % 61) + (bytes.length >> 6);
    for (let at = 0; at < bytes.length + step; at += step) {
      const chunk = await (at < bytes.length ? decoder.push(bytes.subarray(at, at + step)) : decoder.end());
      judge.chunk(chunk, lines);
      if (chunk.fault) break;
    }
  });
  // The rows of an array on one line are numbered by their place.
  await judge.attempt(async () => judge.chunk(await decodeBody(shape, format, bytes, clock), text.length + 1));
  await judge.attempt(async () => {
    const reading = { header: true, columns: shape.source.columns, timeProperty: shape.rdf && TIME_PROPERTY };
    const cutter = await cutterFor('rows', format, reading, () => undefined);
    await cutter.push(bytes);
    cutter.take(false);
    await cutter.end();
    cutter.take(true);
  });
}

const MONITORS = {
  csv: { name: 'm.lola', text: 'input k: String, v: Float64, n: (Int64, Bool), on: Bool\noutput o := v + 1.0' },
  trace: {
    name: 'm.tessla',
    text: `in k: Events[String]\nin v: Events[Float]\nin on: Events[Bool]\nin e: Events[Unit]
      in deep: Events[{a: Map[String, List[Int]], b: (Option[Float], Set[Bool])}]\nout *`,
  },
};

export function rows(format) {
  let specification;
  return async (input, judge) => {
    const { text } = input;
    const bytes = Buffer.from(text, 'latin1');
    const columns = COLUMNS.filter(({ name }, at) => at < 2 || new RegExp(`\\b${name}\\b`).test(text));
    const source = { kind: 'stream', name: 's', columns, time: 't' };
    await decode({ ...SHAPE, source, isTrace: format === 'trace' }, format, text, judge);
    if (format !== 'trace') {
      const shape = { format: text.length % 2 ? format : undefined, columns: ['t', 'k', 'v'], nulls: [''] };
      const sink = { row: () => undefined, brokenRow: () => undefined };
      await judge.attempt(() => readPayload(bytes, shape, sink), true);
    }
    if (format in MONITORS) {
      specification ??= readMonitor(MONITORS[format], {}).specification;
      runMonitor(specification, 'trace', bytes, judge);
    }
    judge.isRefused = false;
    await projectFile(input, judge);
  };
}

export function events(format) {
  const source = { kind: 'stream', name: 's', columns: GRAPH_COLUMNS, time: '_time', rdf: true };
  return async (input, judge) => {
    const rdf = { timeProperty: iri(TIME_PROPERTY), labelled: { events: 0 } };
    await decode({ ...SHAPE, source, rdf }, format, input.text, judge);
    if (!judge.isRefused) await projectFile(input, judge);
  };
}
