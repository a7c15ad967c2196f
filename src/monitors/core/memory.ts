// What each stream keeps from step to step, known before it runs, or what makes that unbounded.

import type { Equation, Specification, Stream, Term } from '../../plan/monitor/specification.js';
import type { MonitorType } from '../../plan/monitor/types.js';
import { groupBy, reachedFrom, uniqueBy } from '../../values/collections.js';
import { nounFor } from '../../values/phrases.js';
import type { TermOf } from './terms.js';
import { depthsOf, subterms, termKey, termsOf } from './terms.js';

export interface MemoryBound {
  /** Of a stream that the user wrote. The streams that a front end made for it count with it. */
  readonly name: string;
  readonly isBounded: boolean;
  readonly text: string;
}

function isFinite(type: MonitorType): boolean {
  if (type.kind === 'record') return type.fields.every((field) => isFinite(field.type));
  if (type.kind === 'map') return isFinite(type.key) && isFinite(type.value);
  if (type.kind === 'option' || type.kind === 'set') return isFinite(type.of);
  return type.kind === 'unit' || type.kind === 'bool';
}

/** The kind of the part of a type that can be of any size. */
function stretchOf(type: MonitorType): string | undefined {
  if (isFinite(type) || type.kind === 'int' || type.kind === 'float') return undefined;
  if (type.kind === 'option') return stretchOf(type.of);
  return type.kind === 'record' ? type.fields.map((field) => stretchOf(field.type)).find(Boolean) : type.kind;
}

const GROWING = new Set(['Set.add', 'Set.union', 'Map.add', 'List.append', 'List.prepend', 'concat', 'format']);

/** The terms whose values can end up in a term's value, and not only decide it. */
function ingredients(terms: readonly Term[]): Term[] {
  return subterms(terms, (term) => stretchOf(term.type) !== undefined);
}

/** For each stream whose values may grow without bound, the stream that feeds back into itself. */
function growthOf({ streams }: Specification): Map<number, number> {
  const parts = streams.map((stream) =>
    stream.kind === 'equation' && stretchOf(stream.type) ? ingredients(stream.cases.map(({ value }) => value)) : [],
  );
  const sources = parts.map((terms) => terms.flatMap((term) => ('target' in term ? [term.target.stream] : [])));
  const behind = sources.map((direct) => reachedFrom(direct, (stream) => sources[stream]));
  const grows = (term: Term): boolean =>
    term.kind === 'lambda' || (term.kind === 'call' && GROWING.has(term.name) && stretchOf(term.type) !== undefined);
  const loops = [...streams.keys()].filter((place) => behind[place].has(place) && parts[place].some(grows));
  return new Map(
    behind.flatMap((found, place): [number, number][] => {
      const fed = loops.filter((loop) => found.has(loop));
      return fed.length === 0 ? [] : [[place, fed.find((loop) => behind[loop].has(place)) ?? fed[0]]];
    }),
  );
}

function windowsOf(stream: Stream): TermOf<'window'>[] {
  const windows = subterms(termsOf(stream)).filter((term) => term.kind === 'window');
  return uniqueBy(windows, termKey);
}

/** Whether a stream can have any number of instances. */
function isOpenEnded(stream: Stream): stream is Equation {
  return stream.kind === 'equation' && (stream.instances?.parameters.some(({ type }) => !isFinite(type)) ?? false);
}

/** An amount of something, as in `3 values for each instance`. */
interface Item {
  readonly count: number;
  readonly noun: string;
  readonly each: string;
}

function itemsOf(stream: Stream, depth: number, streams: readonly Stream[]): Item[] {
  const hasParameters = (each: Stream): boolean => each.kind === 'equation' && !!each.instances?.parameters.length;
  const own = hasParameters(stream)
    ? ` for each ${isOpenEnded(stream) && stream.instances?.close ? 'open ' : ''}instance`
    : '';
  const windows = windowsOf(stream).flatMap(({ over, target }): Item[] => {
    if (over.kind === 'instances') return [];
    const read = streams[target.stream];
    const shared = hasParameters(read) ? ` for each instance of ${read.name}` : '';
    if (over.kind === 'count') return [{ count: over.length, noun: 'value', each: shared }];
    const long = BigInt(over.length.units) * BigInt(over.period.per);
    const step = BigInt(over.period.units) * BigInt(over.length.per);
    // Where the period does not divide the length, a new pane begins before the oldest has left.
    const count = Number((long + step - 1n) / step) + (long % step === 0n ? 0 : 1);
    if (over.from === 'origin' || !own) return [{ count, noun: 'pane', each: shared }];
    const isOneEach = (target.values ?? []).every(({ kind }) => kind === 'variable');
    return [{ count, noun: 'pane', each: isOneEach ? own : `${own} and${shared}` }];
  });
  return [
    { count: own ? 1 : 0, noun: 'key', each: own },
    { count: depth, noun: 'value', each: own },
    { count: stream.kind === 'timer' ? 1 : 0, noun: 'timer', each: '' },
    ...windows,
  ].filter(({ count }) => count > 0);
}

function describe(items: readonly Item[]): string {
  const groups = Array.from(
    groupBy(items, ({ each }) => each),
    ([each, group]) => {
      const amounts = Array.from(
        groupBy(group, ({ noun }) => noun),
        ([noun, alike]) => {
          const total = alike.reduce((sum, { count }) => sum + count, 0);
          return `${total.toLocaleString('en-US')} ${nounFor(total, noun)}`;
        },
      );
      return `${amounts.join(' and ')}${each}`;
    },
  );
  return groups.join(', ') || 'nothing';
}

export function memoryBounds(specification: Specification): MemoryBound[] {
  const { streams } = specification;
  const depths = depthsOf(specification);
  const growth = growthOf(specification);
  const causesOf = (place: number): string[] => {
    const stream = streams[place];
    const causes = [];
    const loop = streams[growth.get(place) ?? -1] as Stream | undefined;
    if (loop?.name === stream.name) causes.push(`its ${stretchOf(loop.type)} feeds back into itself, and may grow`);
    else if (loop && depths[place] > 0) causes.push(`it holds the ${stretchOf(loop.type)} of ${loop.name}`);
    if (isOpenEnded(stream) && !stream.instances?.close) causes.push('its instances are never closed');
    if (windowsOf(stream).some(({ using, over }) => using === 'percentile' && over.kind === 'time')) {
      causes.push('a percentile keeps every value in its window');
    }
    return causes;
  };
  // The user's own streams come first, as they were written.
  const rank = (place: number): number => (streams[place].isHelper ? Number.MAX_VALUE : streams[place].location.line);
  return Array.from(
    groupBy(
      [...streams.keys()].sort((a, b) => rank(a) - rank(b)),
      (place) => streams[place].name,
    ),
    ([name, places]) => {
      const causes = [...new Set(places.flatMap(causesOf))];
      const kept = describe(places.flatMap((place) => itemsOf(streams[place], depths[place], streams)));
      const isBounded = causes.length === 0;
      return { name, isBounded, text: isBounded ? kept : `unbounded: ${causes.join('; ')} (${kept})` };
    },
  );
}
