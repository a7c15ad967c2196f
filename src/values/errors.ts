// Faults and warnings that say where, what and what to do.

import type { Limited } from './limits.js';

/** A text that a user wrote. `name` is how messages call it: a path, or a query's name. */
export interface SourceText extends Limited {
  readonly name: string;
  readonly text: string;
}

/** Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The text of that line, to point into. */
  readonly excerpt?: string;
}

export interface Diagnostic {
  readonly message: string;
  readonly location?: Location;
  /** What to do about it, in whole sentences. */
  readonly hint?: string;
}

/**
 * `syntax`: the text cannot be read. `invalid`: it can, but makes no sense. `unknown`: it names something that is
 * not there. `unsupported`: it needs a feature that Ontide lacks. `limit`: it is too large. `io`: the system refused.
 * `unauthorized`: a server knows no token of the request's. `forbidden`: it does not let this client do that.
 */
export type ErrorCode =
  'syntax' | 'invalid' | 'unknown' | 'unsupported' | 'limit' | 'io' | 'unauthorized' | 'forbidden';

/** A fault in the input. Any other exception is a fault in Ontide. */
export class OntideError extends Error implements Diagnostic {
  override readonly name = 'OntideError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly location?: Location,
    readonly hint?: string,
  ) {
    super(message);
  }
}

/** A large mapping or specification has a location for every term, so each must be cheap. */
const knownLineStarts = new WeakMap<SourceText, readonly number[]>();

function lineStarts(source: SourceText): readonly number[] {
  let starts = knownLineStarts.get(source);
  if (!starts) {
    starts = [0, ...Array.from(source.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    knownLineStarts.set(source, starts);
  }
  return starts;
}

export function locate(source: SourceText, offset: number): Location {
  const { name, text } = source;
  const starts = lineStarts(source);
  let line = 1;
  for (let last = starts.length; line < last;) {
    const middle = (line + last) >>> 1;
    if (starts[middle] <= offset) line = middle + 1;
    else last = middle;
  }
  const start = starts[line - 1];
  const end = line === starts.length ? text.length : starts[line] - (text.endsWith('\r\n', starts[line]) ? 2 : 1);
  return { file: name, line, column: Math.min(offset, end) - start + 1, excerpt: text.slice(start, end) };
}

export function offsetOf(source: SourceText, { line, column }: Pick<Location, 'line' | 'column'>): number {
  return lineStarts(source)[line - 1] + column - 1;
}

const EXCERPT_WIDTH = 120;

function pointInto(excerpt: string, column: number): string[] {
  const line = excerpt.replaceAll('\t', ' ');
  const indent = Math.min(line.length - line.trimStart().length, column - 1);
  const from = line.length - indent <= EXCERPT_WIDTH ? indent : Math.max(indent, column - EXCERPT_WIDTH / 2);
  return [`  ${line.slice(from, from + EXCERPT_WIDTH)}`, `  ${' '.repeat(column - 1 - from)}^`];
}

/** `file:line:column: message`, the line with a caret under the place, then the hint. */
export function formatDiagnostic({ message, location, hint }: Diagnostic, label = ''): string {
  const place = location ? `${location.file}:${location.line}:${location.column}: ` : '';
  const lines = [`${place}${label && `${label}: `}${message}`];
  if (location?.excerpt?.trim()) lines.push(...pointInto(location.excerpt, location.column));
  if (hint) lines.push(hint);
  return lines.join('\n');
}

/** What was thrown, in words. The failure to reach a name with several addresses has no message of its own. */
export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return reasonOf(error.errors[0]);
  return error instanceof Error ? error.message.trim() : String(error);
}

/** Closes a switch over a tagged union. */
export function unreachable(value: never): never {
  throw new Error(`unhandled case ${JSON.stringify((value as { kind?: string }).kind ?? value)}`);
}
