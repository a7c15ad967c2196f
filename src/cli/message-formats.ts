// The formats of `ontide run`, for answers that a server has sent.

import type { Answer, Binding, Changes, Term } from '../client/protocol.js';
import { csvField } from '../runtime/answers/answer-text.js';
import { BYTE_ORDER_MARK, spreadsheetLine } from '../values/spreadsheet.js';
import { XSD } from '../values/vocabulary.js';
import type { FormatName } from './formats.js';
import { alignedTable, prefixed, type Prefixes, type TextColumn } from './table.js';

export interface Layout {
  readonly vars: readonly string[];
  /** Whether the query reads a stream. */
  readonly isTimed: boolean;
  readonly takesChanges: boolean;
  /** For a table. */
  readonly prefixes?: Prefixes;
}

export interface MessagePrinter {
  readonly header: string;
  print(message: Answer | Changes): string;
}

const NUMBERS = ['integer', 'decimal', 'double', 'float'].map((name) => XSD + name);

function termOf(binding: Binding, name: string): Term | undefined {
  return Object.hasOwn(binding, name) ? binding[name] : undefined;
}

function plain(term: Term | undefined): string {
  return term?.type === 'bnode' ? `_:${term.value}` : (term?.value ?? '');
}

/** `=` marks the rows of a snapshot. */
function signedRows(message: Answer | Changes): { signs: string[]; rows: Binding[] } {
  if (message.type === 'results') return { signs: message.bindings.map(() => '='), rows: message.bindings };
  const { removed, added } = message;
  return { signs: [...removed.map(() => '-'), ...added.map(() => '+')], rows: [...removed, ...added] };
}

export function tableOf(
  vars: readonly string[],
  rows: readonly Binding[],
  prefixes: Prefixes,
  first: readonly TextColumn[] = [],
): string {
  const columns = vars.map((name) => {
    const terms = rows.map((row) => termOf(row, name));
    const isNumeric = terms.some(Boolean) && terms.every((term) => !term || NUMBERS.includes(term.datatype ?? ''));
    const cells = terms.map(
      (term) => (term?.type === 'uri' ? prefixed(term.value, prefixes) : undefined) ?? plain(term),
    );
    return { name, cells, isNumeric };
  });
  return alignedTable([...first, ...columns], rows.length);
}

function tablePrinter({ vars, takesChanges, prefixes = {} }: Layout): MessagePrinter {
  return {
    header: '',
    print(message) {
      const { signs, rows } = signedRows(message);
      const title = message.time === undefined ? message.query : `${message.query} at ${message.time}`;
      const first = takesChanges ? [{ name: '', cells: signs, isNumeric: false }] : [];
      return `${title}\n${tableOf(vars, rows, prefixes, first)}\n`;
    },
  };
}

function csvLine(cells: readonly string[]): string {
  return `${cells.map(csvField).join(',')}\n`;
}

function csvPrinter({ vars, isTimed, takesChanges }: Layout, lineOf = csvLine, mark = ''): MessagePrinter {
  const line = (time: string, sign: string, cells: readonly string[]): string =>
    lineOf([...(isTimed ? [time] : []), ...(takesChanges ? [sign] : []), ...cells]);
  return {
    header: mark + line('_time', '_change', vars),
    print(message) {
      const { signs, rows } = signedRows(message);
      const cellsOf = (row: Binding): string[] => vars.map((name) => plain(termOf(row, name)));
      return rows.map((row, i) => line(message.time ?? '', signs[i], cellsOf(row))).join('');
    },
  };
}

export function messagePrinter(format: FormatName, layout: Layout): MessagePrinter {
  if (format === 'ndjson') return { header: '', print: (message) => `${JSON.stringify(message)}\n` };
  if (format === 'spreadsheet') return csvPrinter(layout, spreadsheetLine, BYTE_ORDER_MARK);
  return format === 'csv' ? csvPrinter(layout) : tablePrinter(layout);
}
