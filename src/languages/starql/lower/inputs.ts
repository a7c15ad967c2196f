// Finds what a stream reads in the project, and says how its windows are cut into states.

import type { Catalog, Source } from '../../../plan/catalog.js';
import { DEFAULT_GRAPH } from '../../../plan/catalog.js';
import type { StreamWindow } from '../../../plan/window.js';
import { NOW_WINDOW, windowKey } from '../../../plan/window.js';
import { choices } from '../../../values/suggest.js';
import type { Term } from '../../../values/term.js';
import { iri, textOf } from '../../../values/term.js';
import { DEFAULT_TICK } from '../../../values/time.js';
import { findStream } from '../../sparql/lower/dataset.js';
import type { Warnings } from '../../syntax/warnings.js';
import { fault } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { isIri } from '../../sparql/syntax/scanner.js';
import type { Sequencing } from '../formula.js';
import type { Script } from '../syntax/script.js';
import type { Input, StreamInput, WrittenStream } from '../syntax/stream.js';
import type { WrittenPulse } from '../syntax/times.js';
import { isSameName } from '../syntax/tokens.js';
import type { Fragments } from './fragment.js';
import { lowerPulse, lowerWindow, positiveLength } from './windows.js';

export interface Surroundings extends Catalog {
  /** Whether static data or a mapping has a graph of this name. */
  readonly hasGraph?: (name: Term) => boolean;
}

function textIn(name: Token, { names }: Script): string {
  return isIri(name) ? names.iri(name) : name.text;
}

function pulseOf({ pulse }: WrittenStream, { source, pulses }: Script): WrittenPulse | undefined {
  if (!pulse || 'token' in pulse) return pulse;
  const found = pulses.get(pulse.text.toLowerCase());
  if (found) return found;
  const known = [...pulses.values()].map(({ name }) => name.text);
  const hint = known.length > 0 ? choices('This script has', pulse.text, known) : 'Define it with CREATE PULSE.';
  throw fault(source, pulse, 'unknown', `unknown pulse ${pulse.text}`, hint);
}

/** A name that fits exactly beats one that differs in case. */
function streamsCalled(name: string, streams: readonly Source[]): Source[] {
  const ways: ((stream: Source) => boolean | undefined)[] = [
    (stream) => stream.name === name,
    (stream) => stream.aliases?.includes(name),
    (stream) => isSameName(stream.name, name),
    (stream) => stream.aliases?.some((alias) => isSameName(alias, name)),
  ];
  return ways.map((fits) => streams.filter(fits)).find((found) => found.length > 0) ?? [];
}

function streamOf({ name: token }: Input, reader: WrittenStream, script: Script, catalog: Catalog): string {
  const { source, names } = script;
  const exact = isIri(token) ? findStream(token, names, catalog) : undefined;
  if (exact) return exact.name;
  const written = token.kind === 'iri' ? names.written(token) : textIn(token, script);
  const own = script.streams.get(written.toLowerCase());
  const sibling = own === reader ? undefined : own;
  const streams = catalog.sources.filter(({ kind }) => kind === 'stream');
  const inputs = streams.filter(({ derived }) => !derived);
  // A stream that is named after its own input does not read itself.
  const [found, other] = (
    own === reader && streamsCalled(written, inputs).length > 0
      ? streamsCalled(written, inputs)
      : streamsCalled(sibling?.name.text ?? written, streams)
  ) as (Source | undefined)[];
  if (found && (other ?? (sibling && (!found.derived || found.builtIn)))) {
    const both = other ? `${found.name} or ${other.name}` : "this script's stream or the project's";
    throw fault(source, token, 'invalid', `${token.text} may mean ${both}`, 'Rename one of them.');
  }
  if (found) return found.name;
  if (catalog.sources.some(({ name }) => isSameName(name, written))) {
    throw fault(source, token, 'invalid', `${token.text} is a table, and not a stream`, 'WHERE sees the tables.');
  }
  const known = streams.map(({ name }) => name);
  const local = written.split(/[/#:]/).at(-1) ?? written;
  const hint = sibling
    ? 'Its own text has a fault, or it is not registered.'
    : choices('This project has', local, known);
  throw fault(source, token, 'unknown', `unknown stream ${token.text}`, hint);
}

/** Undefined for the project's default graph alone. */
function graphsOf(
  { inputs }: WrittenStream,
  script: Script,
  catalog: Surroundings,
  warnings: Warnings,
): Term[] | undefined {
  const named = catalog.graphs ?? [];
  const graphs = inputs.flatMap(({ kind, name }) => {
    if (kind !== 'static') return [];
    const graph = iri(textIn(name, script));
    if (catalog.hasGraph?.(graph) ?? named.includes(graph)) return graph;
    if (named.length > 0) {
      const hint = choices('This project has', textOf(graph), named.map(textOf), (other) => `<${other}>`);
      warnings.add(name, `${name.text} is no named graph, so it stands for the default graph`, hint);
    }
    return DEFAULT_GRAPH;
  });
  return graphs.every((graph) => graph === DEFAULT_GRAPH) ? undefined : [...new Set(graphs)];
}

function streamInputs({ inputs }: WrittenStream): StreamInput[] {
  return inputs.filter((input) => input.kind === 'stream');
}

/** Without a catalog there are no streams and no tick, so each window is only a stand-in. */
export function lowerInputs(stream: WrittenStream, fragments: Fragments, catalog?: Surroundings): Sequencing {
  const { script, warnings } = fragments;
  const { source } = script;
  const written = streamInputs(stream);
  for (const [i, { label }] of written.entries()) {
    if (!label || !written.slice(0, i).some((other) => isSameName(other.label?.text ?? '', label.text))) continue;
    throw fault(source, label, 'invalid', `two windows are named ${label.text}`);
  }
  if (!catalog) {
    return { tick: DEFAULT_TICK, windows: written.map(() => ({ window: { stream: '', window: NOW_WINDOW }, lag: 0 })) };
  }

  const setting = { source, tick: catalog.tick, tickIsSet: catalog.tickIsSet, warnings };
  const pulse = pulseOf(stream, script);
  const beat = pulse ? lowerPulse(pulse, setting) : {};
  const known = new Map<string, StreamWindow>();
  const windows = [...written, ...stream.inputs.filter(({ kind }) => kind === 'temporal')].map((input) => {
    const { window, lag } = lowerWindow((input.kind === 'stream' ? input : written[0]).window, beat, setting);
    const own = { stream: streamOf(input, stream, script, catalog), window };
    fragments.mention(iri(own.stream), input.name);
    fragments.mention(windowKey(own), input.name);
    if (!known.has(windowKey(own))) known.set(windowKey(own), own);
    return { window: known.get(windowKey(own)) as StreamWindow, lag };
  });
  const { stretch } = stream.sequence;
  return {
    tick: catalog.tick,
    windows,
    stretch: stretch && { length: positiveLength(stretch, setting), origin: beat.start ?? 0 },
    graphs: graphsOf(stream, script, catalog, warnings),
  };
}

/** For GRAPH i IN name: the place of a window, by its name or its stream's. Undefined for the whole sequence. */
export function windowNamed(name: Token, stream: WrittenStream, { source }: Script): number | undefined {
  const written = streamInputs(stream);
  const fits = (token: Token | undefined): boolean => isSameName(token?.text ?? '', name.text);
  const labelled = written.findIndex(({ label }) => fits(label));
  if (labelled >= 0) return labelled;
  if (fits(stream.sequence.name)) return undefined;
  const onStream = written.filter((input) => fits(input.name));
  if (onStream.length === 1) return written.indexOf(onStream[0]);
  const labels = written.flatMap(({ label }) => label?.text ?? []);
  const hint =
    labels.length > 0 ? choices('This stream has', name.text, labels) : 'Name one, as in [NOW-10s, NOW]->1s AS today.';
  if (onStream.length > 1) throw fault(source, name, 'invalid', `${name.text} has several windows`, hint);
  throw fault(source, name, 'unknown', `unknown window ${name.text}`, hint);
}
