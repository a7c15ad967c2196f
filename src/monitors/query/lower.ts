// Lowers one output of a monitor, or its triggers, to a query: a `monitor` node with the equations that those need.

import type { Catalog, QuerySource, Source } from '../../plan/catalog.js';
import { column } from '../../plan/expr.js';
import type { Monitoring } from '../../plan/monitoring.js';
import type { Query } from '../../plan/plan.js';
import type { StreamWindow } from '../../plan/window.js';
import { THE_INSTANT } from '../../plan/window.js';
import type { Diagnostic } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { shortened } from '../../values/phrases.js';
import { iri } from '../../values/term.js';
import { formatDuration, parseTime, type Tick } from '../../values/time.js';
import { sliceFor } from '../core/slice.js';
import { languageOf } from '../index.js';
import { queriesOf, queryFor, readingOf } from './outline.js';
import { checkInputs, columnFor, placeOfOn, streamOf, unitOf } from './stream.js';

/** In ticks, or -Infinity for the first event. */
function originOf(text: QuerySource, unit: number, tick: Tick): number {
  const written = text.monitor?.origin;
  if (written === undefined) return -Infinity;
  const origin = parseTime(written, tick);
  const fault = (problem: string, hint: string): OntideError => {
    const message = `origin ${JSON.stringify(shortened(written))} ${problem}`;
    return new OntideError('invalid', message, text.monitor?.places?.origin ?? locate(text, 0), hint);
  };
  if (origin === undefined) throw fault('is not a time that ticks can count', 'Write it as in 1970-01-01T00:00:00Z.');
  if (unit <= tick || origin % (unit / tick) === 0) return origin;
  const hint = `The monitor counts in its stream's unit, ${formatDuration(unit, 1)}, so make it a multiple of that.`;
  throw fault('lies between two times that a row can have', hint);
}

function coarseTick(text: QuerySource, { name, timeUnit = Infinity }: Source, tick: Tick): Diagnostic[] {
  if (timeUnit >= tick) return [];
  const message = `stream ${name} counts time finer than the project's tick, so this monitor sees its times rounded down`;
  const hint = `If its times count from near 0, set tick: ${timeUnit}ns. Unix times overflow at a tick below 1us, but "ontide monitor" takes them as they are.`;
  return [{ message, location: placeOfOn(text), hint }];
}

export function lowerMonitor(
  name: string,
  text: QuerySource,
  catalog: Catalog,
): { query: Query; warnings: Diagnostic[] } {
  const { tick } = catalog;
  const own = queryFor(name, queriesOf(text));
  const source = streamOf(text, catalog);
  checkInputs(text, source);
  const unit = languageOf(text) === 'tessla' ? unitOf(source, catalog) : 1;
  const reading = readingOf(text, unit);
  const specification = { ...sliceFor(reading.specification, own.outputs), unit };

  const from = { kind: 'at', time: originOf(text, unit, tick) } as const;
  const window: StreamWindow = { stream: source.name, window: { from, to: THE_INSTANT, closed: 'both' } };
  const inputs = specification.streams.flatMap((stream) => (stream.kind === 'input' ? columnFor(stream, source) : []));
  const input = { kind: 'scan', source, window, columns: inputs } as const;
  const plan: Monitoring = { kind: 'monitor', input, specification, columns: own.columns };
  const outputs = own.columns.map((each) => ({ name: `?${each.name}`, expr: column(each) }));
  const { location } = specification.streams[specification.outputs[0].stream];
  const query: Query = {
    plan,
    form: { kind: 'select', variables: outputs.map(({ name, expr }) => column({ name, type: expr.type })) },
    operator: 'rstream',
    relational: { outputs, relations: [] },
    windows: [window],
    alias: own.name === name ? undefined : own.name,
    prefixes: {},
    locate: (term) => (term === iri(source.name) ? placeOfOn(text) : location),
  };
  return { query, warnings: [...reading.warnings, ...coarseTick(text, source, tick)] };
}
