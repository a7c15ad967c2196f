// The formats in which `ontide run` prints answers.

import type { CompiledQuery } from '../compiler/compiler.js';
import type { Answer } from '../engine/answer.js';
import { csvHeader, csvWriter, plainText, resultsWriter } from '../runtime/answers/answer-text.js';
import type { QueryAnswer } from '../runtime/replay/replay.js';
import type { TextBuffer } from '../runtime/answers/text-buffer.js';
import { unreachable } from '../values/errors.js';
import { BYTE_ORDER_MARK, spreadsheetLine } from '../values/spreadsheet.js';
import { kindOf, textOf, type Term } from '../values/term.js';
import { formatTime, type Tick } from '../values/time.js';
import { isNumeric } from '../values/value.js';
import { UsageError } from './report.js';
import { alignedTable, prefixed, type Prefixes } from './table.js';

export type FormatName = 'table' | 'csv' | 'spreadsheet' | 'ndjson';

interface Printer {
  /** Printed even when there is no answer. */
  readonly header: string;
  print(out: TextBuffer, answer: QueryAnswer): void;
}

function onlyQuery(format: FormatName, queries: readonly CompiledQuery[]): CompiledQuery {
  if (queries.length !== 1) {
    const hint = `Choose one with --query: ${queries.map(({ name }) => name).join(', ')}.`;
    throw new UsageError(`--format ${format} takes one query, not ${queries.length}`, hint);
  }
  return queries[0];
}

function csvPrinter({ columns, streams }: CompiledQuery, tick: Tick): Printer {
  const write = csvWriter(columns, tick, streams.length > 0);
  return { header: csvHeader(columns, streams.length > 0), print: (out, { answer }) => write(out, answer) };
}

function spreadsheetPrinter({ columns, streams }: CompiledQuery, tick: Tick): Printer {
  const line = (time: string, cells: string[]): string =>
    spreadsheetLine(streams.length > 0 ? [time, ...cells] : cells);
  const names = columns.map(({ name }) => name);
  return {
    header: BYTE_ORDER_MARK + line('_time', names),
    print(out, { answer: { time, rows } }) {
      const instant = time === undefined ? '' : formatTime(time, tick);
      for (let row = 0; row < rows.size; row++) {
        const cells = columns.map(({ type }, i) => plainText(type, rows.vectors[i][row]));
        out.text(line(instant, cells));
      }
    },
  };
}

function ndjsonPrinter(queries: readonly CompiledQuery[], tick: Tick): Printer {
  const writers = queries.map(({ name, columns }) => resultsWriter(name, columns, tick));
  return { header: '', print: (out, { query, answer }) => writers[queries.indexOf(query)](out, answer) };
}

function table({ columns, rows }: Answer, prefixes: Prefixes): string {
  const texts = columns.map(({ name, type }, column) => {
    const cells = Array.from({ length: rows.size }, (_, row) => {
      const value = rows.vectors[column][row];
      const isIri = type === 'term' && value !== null && kindOf(value as Term) === 'iri';
      return (isIri ? prefixed(textOf(value as Term), prefixes) : undefined) ?? plainText(type, value);
    });
    return { name, cells, isNumeric: isNumeric(type) };
  });
  return alignedTable(texts, rows.size);
}

function tablePrinter(tick: Tick, prefixes: Prefixes): Printer {
  return {
    header: '',
    print(out, { query, answer }) {
      const title = answer.time === undefined ? query.name : `${query.name} at ${formatTime(answer.time, tick)}`;
      out.text(`${title}\n${table(answer, prefixes)}\n`);
    },
  };
}

export function printerFor(
  format: FormatName,
  queries: readonly CompiledQuery[],
  tick: Tick,
  prefixes: Prefixes = {},
): Printer {
  switch (format) {
    case 'csv':
      return csvPrinter(onlyQuery(format, queries), tick);
    case 'spreadsheet':
      return spreadsheetPrinter(onlyQuery(format, queries), tick);
    case 'ndjson':
      return ndjsonPrinter(queries, tick);
    case 'table':
      return tablePrinter(tick, prefixes);
    default:
      return unreachable(format);
  }
}
