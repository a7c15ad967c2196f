// What the commands print and say, and the statuses with which they exit.

import { BadRowReporter, type BadRow } from '../runtime/intake/bad-rows.js';
import type { Subject } from '../runtime/live/streams/inflow.js';
import { formatDiagnostic, OntideError, type Diagnostic } from '../values/errors.js';
import { eraseStatus } from './status-line.js';

export const EXIT = { done: 0, fault: 1, usage: 2 } as const;

/** Of each stream and table. The totals cover the rest. */
export const BAD_ROWS_SHOWN = 20;

/** A fault in the command line, as opposed to one in the files that it names. */
export class UsageError extends OntideError {
  constructor(message: string, hint?: string) {
    super('invalid', message, undefined, hint);
  }
}

/** To stdout. Resolves once the text has left the process, so that a slow reader slows the work. */
export function write(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

/** Something to tell on stderr. */
export interface Entry {
  readonly level: 'info' | 'warn' | 'error';
  /** It stands alone. */
  readonly text: string;
  /** For people, in place of `text`: with the line at fault and the hint. */
  readonly longText?: string;
  readonly fields?: object;
}

let sink = ({ text, longText = text }: Entry): void => {
  eraseStatus();
  process.stderr.write(`${longText}\n`);
};

/** From now on, in place of text for people. */
export function reportTo(other: (entry: Entry) => void): void {
  sink = other;
}

export function report(entry: Entry): void {
  sink(entry);
}

export function say(text: string): void {
  report({ level: 'info', text });
}

function entryFor(diagnostic: Diagnostic, level: Entry['level'], label: string): Entry {
  const { message, hint, location } = diagnostic;
  const place = location && { file: location.file, line: location.line, column: location.column };
  const text = formatDiagnostic({ message, location: place }, label);
  return { level, text, longText: formatDiagnostic(diagnostic, label), fields: { ...place, hint } };
}

function entryForFault(error: unknown, label = 'error'): Entry {
  if (error instanceof OntideError) return entryFor(error, 'error', error.location ? '' : label);
  const stack = error instanceof Error ? error.stack : String(error);
  const longText = `This is a fault in Ontide, not in your input:\n${stack}`;
  return { level: 'error', text: `a fault in Ontide: ${String(error)}`, longText, fields: { stack } };
}

export function reportWarning(warning: Diagnostic): void {
  reportWarningOn(warning);
}

export function reportWarningOn(warning: Diagnostic, about?: Subject): void {
  const entry = entryFor(warning, 'warn', 'warning');
  report({ ...entry, fields: { ...about, ...entry.fields } });
}

export function reportFault(error: unknown): void {
  report(entryForFault(error));
}

export function reportStop(error: unknown, what: string, about?: Subject): void {
  const { level, text, longText, fields } = entryForFault(error, '');
  const head = `${what} has stopped:`;
  report({ level, text: `${head} ${text}`, longText: `${head}\n${longText}`, fields: { ...about, ...fields } });
}

export function reportBadRow({ kind, source, file, line, column, message }: BadRow, of = 'stream'): void {
  const text = `${file ?? source}:${line}${column ? `:${column}` : ''}: ${kind} row: ${message}`;
  report({ level: 'warn', text, fields: { kind, [of]: source, file, line, column } });
}

/** `of` is the field of the log that names a row's source. */
export function badRowReporter(of: 'stream' | 'table' = 'stream'): BadRowReporter {
  const warn = (warning: Diagnostic, source: string): void => reportWarningOn(warning, { [of]: source });
  return new BadRowReporter((row) => reportBadRow(row, of), BAD_ROWS_SHOWN, warn);
}
