// Static rows that are too many for constant arrays, and are still in the script: as long texts that the job cuts up.

import type { Source } from '../../plan/catalog.js';
import type { Scan, Values } from '../../plan/plan.js';
import type { Sql } from '../../sql/write/draft.js';
import { JAVA_DOUBLE_HEAD, sqlTypeOf } from '../../sql/write/flink/held.js';
import { constantOf, factsOf, heldHead, quoted } from '../../sql/write/flink/literals.js';
import type { Block } from '../../sql/write/plans.js';
import { CARRIED } from '../../sql/write/plans.js';
import { parseDouble } from '../../values/double.js';
import { lexical } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import { textOf } from '../../values/term.js';
import type { Value, ValueType } from '../../values/value.js';
import type { Views } from './views.js';
import { changed, own, textIn } from './views.js';

/** In characters. A constant of a Java class has less than 64 KiB. */
const TEXT_LENGTH = 16_000;
const SIGNS = '|;~^!';
const FIRST_PRIVATE = 0xe000;
const [TEXT, LINE] = ['_text', '_line'].map((name) => CARRIED + name);

const written = new WeakMap<Source, Values['rows']>();

/** A scan that stands for these rows. */
export function asTable({ columns, rows }: Values): Scan {
  const isKey = (i: number): boolean => new Set([null, ...rows.map((row) => row[i])]).size > rows.length;
  const key = columns.find((_, i) => isKey(i));
  const source: Source = { kind: 'table', name: 'static rows', columns, key: key && [key.name] };
  written.set(source, rows);
  return { kind: 'scan', source, columns: columns.map((each) => ({ ...each, from: each.name })) };
}

export function isWritten(source: Source): boolean {
  return written.has(source);
}

function spelled(type: ValueType, value: NonNullable<Value>): string {
  // It refuses a number that Flink cannot hold.
  if (typeof value === 'bigint') constantOf(type, value);
  if (sqlTypeOf(type) !== 'STRING') return String(value);
  if (type !== 'term') return lexical(type, value);
  const term = value as Term;
  return heldHead(term) === JAVA_DOUBLE_HEAD ? `${JAVA_DOUBLE_HEAD}${parseDouble(textOf(term))}` : term;
}

/** Three characters that none of the texts has. */
function signsFor(texts: readonly (string | null)[]): string[] {
  const used = new Set(texts.join(''));
  const signs = [...SIGNS].filter((sign) => !used.has(sign));
  for (let code = FIRST_PRIVATE; signs.length < 3; code++) {
    if (!used.has(String.fromCodePoint(code))) signs.push(String.fromCodePoint(code));
  }
  return signs;
}

function packed(lines: readonly string[], end: string): string[] {
  const texts: string[] = [];
  for (const line of lines) {
    const last = texts.at(-1);
    if (last === undefined || last.length + line.length > TEXT_LENGTH) texts.push(line);
    else texts[texts.length - 1] = last + end + line;
  }
  return texts;
}

function cellOf(text: string, type: ValueType, values: readonly Value[]): Sql {
  const facts = factsOf(type, values);
  if (sqlTypeOf(type) !== 'STRING') return { ...facts, type, text: `CAST(${text} AS ${sqlTypeOf(type)})` };
  if (!facts.heads?.includes(JAVA_DOUBLE_HEAD)) return { ...facts, type, text };
  const head = quoted(JAVA_DOUBLE_HEAD);
  const respelled = `${head} || CAST(TRY_CAST(SUBSTRING(${text}, 2) AS DOUBLE) AS STRING)`;
  return { ...facts, type, text: `(CASE WHEN STARTSWITH(${text}, ${head}) THEN ${respelled} ELSE ${text} END)` };
}

/** `counter` gives rows whose `_number` goes from 0 to a count. */
export function writtenRows(source: Source, views: Views, counter: (count: number) => Block): Block {
  const rows = written.get(source) ?? [];
  const cells = rows.map((row) =>
    row.map((value, i) => (value === null ? null : spelled(source.columns[i].type, value))),
  );
  const [start, end, none] = signsFor(cells.flat());
  const texts = packed(
    cells.map((row) => row.map((cell) => start + (cell ?? none)).join('') || start),
    end,
  );
  const array = `ARRAY[CAST(${texts.map((text, i) => quoted(text) + (i === 0 ? ' AS STRING)' : '')).join(',\n    ')}]`;
  const comment = `${rows.length} static rows. ${quoted(end)} ends a row, ${quoted(start)} starts a cell, and ${quoted(none)} is null.`;
  const numbered = {
    ...changed(counter(texts.length), { [TEXT]: own(`${array}[CAST(_number AS INT)]`) }),
    where: ['_number > 0'],
  };
  const view = views.fenced({ ...numbered, about: { name: 'written', comment } });
  const from = `${view.from}\nCROSS JOIN UNNEST(SPLIT(${textIn(view, TEXT)}, ${quoted(end)})) AS m(_item)`;
  const lines = views.add([{ ...changed(view, { [TEXT]: undefined, [LINE]: own('_item') }), from }], { name: 'lines' });
  const columns = source.columns.map(({ name, type }, i): [string, Sql] => {
    const text = `NULLIF(SPLIT_INDEX(${textIn(lines, LINE)}, ${quoted(start)}, ${i + 1}), ${quoted(none)})`;
    return [
      name,
      cellOf(
        text,
        type,
        rows.map((row) => row[i]),
      ),
    ];
  });
  return views.fenced({
    ...changed(lines, { ...Object.fromEntries(columns), [LINE]: undefined }),
    about: { name: 'cells' },
  });
}
