// Answers as files, in the shapes that `ontide run` prints.

import { BYTE_ORDER_MARK, spreadsheetLine } from '../../values/spreadsheet.js';
import { termOf, type Term } from '../ui/terms.js';
import type { Instant } from './history.js';

function cell(term: Term | undefined): string {
  return term?.type === 'bnode' ? `_:${term.value}` : (term?.value ?? '');
}

export function csvOf(vars: readonly string[], instants: readonly Instant[]): string {
  const isTimed = instants.some(({ time }) => time !== undefined);
  const lines = instants.flatMap(({ time = '', rows }) =>
    rows.map((row) => [...(isTimed ? [time] : []), ...vars.map((name) => cell(termOf(row, name)))]),
  );
  const header = [...(isTimed ? ['_time'] : []), ...vars];
  return BYTE_ORDER_MARK + [header, ...lines].map(spreadsheetLine).join('');
}

export function jsonOf(query: string, instants: readonly Instant[]): string {
  const messages = instants
    .filter(({ rows }) => rows.length > 0)
    .map(({ time, version, rows }) => JSON.stringify({ type: 'results', query, time, version, bindings: rows }));
  return `[\n${messages.join(',\n')}\n]\n`;
}
