// How a node is doing, in a few words.

import type { Tone } from '../ui/controls.js';
import { plural } from '../ui/format.js';
import type { FlowNode } from './graph.js';
import { formatCompact } from './rates.js';

export interface Health {
  readonly tone: Tone;
  readonly text: string;
  readonly error?: string;
}

type Of<Kind> = Extract<FlowNode, { kind: Kind }>;

function ofStream({ stream }: Of<'stream'>, isFlowing: boolean): Health {
  const { error, ready, idle, read, late, duplicates, rejected } = stream;
  if (error !== undefined) return { tone: 'bad', text: 'Rows cannot come in', error };
  if (!ready) return { tone: 'warn', text: 'Catching up' };
  const setAside = Object.entries({ rejected, late, duplicate: duplicates }).filter(([, count]) => count > 0);
  if (setAside.length > 0) {
    return { tone: 'warn', text: setAside.map(([what, count]) => `${formatCompact(count)} ${what}`).join(' · ') };
  }
  if (isFlowing) return { tone: 'good', text: 'Flowing' };
  return { tone: 'plain', text: read === 0 ? 'No rows yet' : idle ? 'Idle' : 'No new rows' };
}

function ofQuery({ query }: Of<'query'>, isFlowing: boolean, silent: readonly string[]): Health {
  const { error, streams, waitingFor, warnings } = query;
  if (error !== undefined) return { tone: 'bad', text: 'Stopped', error };
  if (silent.length > 0) return { tone: 'warn', text: `Held up by ${silent.join(', ')}` };
  const waiting = waitingFor.length > 0 ? `Waits for ${waitingFor.join(', ')}` : 'Up to date';
  const text = streams.length === 0 ? 'Reads no stream' : waiting;
  if (warnings.length > 0) return { tone: 'warn', text: `${plural(warnings.length, 'warning')} · ${text}` };
  return { tone: isFlowing ? 'good' : 'plain', text };
}

function ofOutput({ output: { error, retries } }: Of<'output'>, isFlowing: boolean): Health {
  if (error !== undefined) return { tone: 'bad', text: 'Cannot publish', error };
  const text = retries > 0 ? `Publishing, after ${plural(retries, 'retry', 'retries')}` : 'Publishing';
  return { tone: isFlowing ? 'good' : 'plain', text };
}

/** `silent` is what `silentInputs` gives. */
export function healthOf(node: FlowNode, isFlowing: boolean, silent: readonly string[]): Health {
  if (node.kind === 'stream') return ofStream(node, isFlowing);
  return node.kind === 'query' ? ofQuery(node, isFlowing, silent) : ofOutput(node, isFlowing);
}

/**
 * The streams that hold a query up: it waits for them, and their watermarks stand still, though another of its streams
 * moves and is ready for the next instant. Any query waits for its next instant, and that alone is no trouble.
 */
export function silentInputs(node: FlowNode, isStill: (stream: string) => boolean): string[] {
  if (node.kind !== 'query') return [];
  const { streams, waitingFor } = node.query;
  const isOneAhead = streams.some((name) => !waitingFor.includes(name) && !isStill(name));
  return isOneAhead ? waitingFor.filter((name) => streams.includes(name) && isStill(name)) : [];
}
