// Finds the rows that would match a triple pattern, if only its window held them.

import { variable } from '../../plan/expr.js';
import type { Pattern } from '../../plan/plan.js';
import { THE_INSTANT } from '../../plan/window.js';
import { firstRowFrom } from '../../values/batch.js';
import { Timing } from '../../windows/timing.js';
import type { Demand } from './demand.js';
import { meeting } from './demand.js';
import { Facts } from './facts.js';
import type { Probe } from './probe.js';
import type { SourceRow } from './report.js';
import { rowsIn } from './report.js';

const TIME = variable('?.time');
/** On each side of a window. */
const ROWS_NEARBY = 20_000;

interface Stretch {
  readonly stream: string;
  readonly start: number;
  readonly end: number;
  readonly wanted: 'first' | 'last';
}

async function nearest(
  own: Probe,
  { triples }: Pattern,
  demands: readonly Demand[],
  { stream, start, end, wanted }: Stretch,
): Promise<SourceRow[]> {
  const held = own.rows.get(stream);
  const [low, high] = [start, end].map((time) => (held ? firstRowFrom(held, time) : 0));
  if (!held || low >= high) return [];
  const from = wanted === 'last' ? Math.max(low, high - ROWS_NEARBY) : low;
  const probe = own.at(held.times[Math.min(high, from + ROWS_NEARBY) - 1]);
  const windows = [
    { stream, window: { from: { kind: 'at', time: held.times[from] }, to: THE_INSTANT, closed: 'both' } } as const,
  ];
  const pattern: Pattern = { kind: 'pattern', triples, scope: { windows, data: false, state: TIME } };
  const used = [TIME.name, ...demands.map(({ of }) => of.name)];
  const [match] = await probe.solutions(meeting(pattern, demands), used, 1, [
    { expr: TIME, descending: wanted === 'last' },
  ]);
  return match ? rowsIn(await new Facts(probe).of(pattern, match)).filter(({ kind }) => kind === 'stream') : [];
}

export async function outsideWindow(
  probe: Probe,
  pattern: Pattern,
  demands: readonly Demand[],
): Promise<{ hint: string; rows: SourceRow[] } | undefined> {
  for (const { stream, window } of pattern.scope.windows) {
    const timing = new Timing(window, probe.inquiry.query.program.tick);
    const [start, end] = [timing.start(probe.instant), timing.end(probe.instant)];
    const within = (from: number, to: number, wanted: Stretch['wanted']): Promise<SourceRow[]> =>
      nearest(probe, pattern, demands, { stream, start: from, end: to, wanted });
    const clauses = [window.selection?.whereText !== undefined && 'WHERE', window.rows !== undefined && 'ROWS'].filter(
      Boolean,
    );
    const inside = clauses.length > 0 ? await within(start, end, 'last') : [];
    if (inside.length > 0)
      return { hint: `A row matches, but the window's ${clauses.join(' or ')} leaves it out.`, rows: inside };
    const sides = [await within(-Infinity, start, 'last'), await within(end, Infinity, 'first')];
    const times = sides.flatMap((rows) => rows.at(0)?.time ?? []).join(' and at ');
    const hint = `The nearest rows that match are outside the window, at ${times}. Ask about another instant, or widen the window.`;
    if (times !== '') return { hint, rows: sides.flat() };
  }
  return undefined;
}
