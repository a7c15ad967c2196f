// Windows in words, for `explain`.

import type { Edge, Span, StreamWindow, Window } from '../plan/window.js';
import { defaultEdges } from '../plan/window.js';
import type { Tick } from '../values/time.js';
import { formatDuration, formatTime } from '../values/time.js';

function spellSpan({ months, days, ticks }: Span, tick: Tick): string {
  const calendar = (months > 0 ? `${months}M` : '') + (days > 0 ? `${days}D` : '');
  if (calendar === '') return formatDuration(ticks, tick);
  return `P${calendar}${ticks > 0 ? formatDuration(ticks, tick).slice(1) : ''}`;
}

function isInstant(edge: Edge): boolean {
  return edge.kind === 'ago' && edge.span.months + edge.span.days + edge.span.ticks === 0;
}

function isBeginning(edge: Edge): boolean {
  return edge.kind === 'at' && edge.time === -Infinity;
}

function spellStretch({ from, to, rows, momentary }: Window, tick: Tick): string {
  const spell = (edge: Edge): string => {
    if (edge.kind === 'at') return `"${formatTime(edge.time, tick)}"`;
    return isInstant(edge) ? 'NOW' : `NOW-${spellSpan(edge.span, tick)}`;
  };
  if (momentary) return spell(to);
  if (isBeginning(from)) return rows === undefined ? 'UNBOUNDED' : '';
  if (from.kind === 'ago' && isInstant(to)) return `RANGE ${spellSpan(from.span, tick)}`;
  return `FROM ${spell(from)} TO ${spell(to)}`;
}

/** As a query would write it. */
export function spellWindow(window: Window, tick: Tick): string {
  const { from, closed, step, origin, zone, rows, selection, momentary, pulse } = window;
  const isUsual = closed === defaultEdges(window) || momentary || (isBeginning(from) && !step);
  const clauses = [
    selection?.partitionText && `PARTITION BY ${selection.partitionText}`,
    rows !== undefined && `ROWS ${rows}`,
    spellStretch(window, tick),
    step && `STEP ${spellSpan(step, tick)}`,
    !isUsual && `CLOSED ${closed.toUpperCase()}`,
    origin !== undefined && `ORIGIN "${formatTime(origin, tick)}"`,
    pulse && pulse.every !== step?.ticks && `PULSE ${formatDuration(pulse.every, tick)}`,
    pulse?.end !== undefined && `END "${formatTime(pulse.end, tick)}"`,
    zone !== undefined && `ZONE "${zone}"`,
    selection?.whereText && `WHERE ${selection.whereText}`,
  ];
  return `[${clauses.filter(Boolean).join(' ')}]`;
}

function describeInstants({ to, step, origin, zone, pulse }: Window, tick: Tick): string {
  if (!step) return to.kind === 'at' ? 'at its end' : 'at each time c at which its content changes';
  const from = origin === undefined ? '' : ` from ${formatTime(origin, tick)}`;
  if (pulse) {
    const until = pulse.end === undefined ? '' : ` to ${formatTime(pulse.end, tick)}`;
    const beats = `${formatDuration(pulse.every, tick)}${from}${until}`;
    if (pulse.every === step.ticks) return `at each tick c of a pulse of ${beats}`;
    return `at each tick of a pulse of ${beats}, where c is the latest multiple of ${spellSpan(step, tick)}${from}`;
  }
  const calendar = step.ticks === 0 ? ` on the calendar of ${zone ?? 'UTC'}` : '';
  return `at each multiple c of ${spellSpan(step, tick)}${from}${calendar}`;
}

export function describeWindow({ stream, window }: StreamWindow, tick: Tick): string {
  const { from, to, closed, rows, selection } = window;
  const spell = (edge: Edge): string => {
    if (edge.kind === 'at') return isBeginning(edge) ? '-∞' : formatTime(edge.time, tick);
    return isInstant(edge) ? 'c' : `c - ${spellSpan(edge.span, tick)}`;
  };
  const open = closed === 'right' || isBeginning(from) ? '(' : '[';
  const stretch = `${open}${spell(from)}, ${spell(to)}${closed === 'left' ? ')' : ']'}`;
  const which = `${rows === undefined ? '' : `last ${rows} `}${selection?.whereText ? 'matching ' : ''}rows`;
  const each = selection?.partitionText ? ` for each ${selection.partitionText}` : '';
  const holds = `it holds the ${which}${each} stamped in ${stretch}`;
  return `${stream} ${spellWindow(window, tick)}: ${describeInstants(window, tick)}, ${holds}`;
}
