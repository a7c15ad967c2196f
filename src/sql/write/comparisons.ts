// Equality and order in SQL, as we have them.

import type { Value, ValueType } from '../../values/value.js';
import { isCompound } from '../../values/value.js';
import type { Draft, Sql } from './draft.js';
import { refuse } from './draft.js';

/** A longer list goes as a table. */
const LONGEST_LIST = 32;
const ASCII = /^[ -~]*$/;

export function isText(type: ValueType): boolean {
  return type === 'string' || type === 'term' || type === 'geometry';
}

export function truthOf(text: string): Sql {
  return { text, type: 'boolean' };
}

export function usable(value: Sql): Sql {
  return value.isOpaque ? refuse() : value;
}

/** Values of one type, all held in the same way. */
function alike(values: readonly Sql[], draft: Draft): Sql[] {
  if (!values.some((value) => usable(value).isPlain)) return [...values];
  return values.map((each) => {
    if (each.isPlain) return each;
    if (each.value !== undefined) return draft.constant(each.type, each.value, true);
    const { micros } = draft.dialect;
    return micros && each.type === 'timestamp' ? { ...each, text: micros.of(each.text), isPlain: true } : refuse();
  });
}

/** Values of one type that are to stand in one column. */
export function mixed(values: readonly Sql[], draft: Draft): Sql[] {
  if (draft.own) return draft.own.mixed(values);
  const { hasExactDecimals, strings } = draft.dialect;
  const [{ type }] = values;
  const given = values.filter(({ value }) => value !== null);
  if (type === 'decimal' && !hasExactDecimals && given.length > 1) refuse();
  const bits = Math.max(...values.map((value) => value.bits ?? 64));
  // Left bare, a null takes the type of the others.
  const isBare = (value: Sql): boolean => value.value === null && given.length > 0;
  const all = alike(values, draft);
  return all.map(({ text, isPlain }, i) => ({
    text: isBare(values[i]) ? 'NULL' : isText(type) ? strings.mixable(text) : text,
    type,
    isPlain,
    bits,
  }));
}

/** What to group or count by, so that only the same values fall together. */
export function identityOf(value: Sql, { dialect }: Draft): string {
  const { text, type } = usable(value);
  return (isText(type) && dialect.strings.identity?.(text)) || text;
}

export function orderOf(value: Sql, { dialect }: Draft): string {
  const { text, type } = usable(value);
  return type === 'term' || isCompound(type) ? refuse() : isText(type) ? dialect.strings.ordered(text) : text;
}

/** Any character set has these, so the database's own looser test cannot fail, and lets it use an index. */
function isSafeText(value: Value | undefined): boolean {
  return typeof value === 'string' && ASCII.test(value);
}

/** The test that a column has one of some values, with what lets the database use its index. */
function withIndex(test: string, { indexed, type }: Sql, values: readonly Value[], draft: Draft): Sql {
  if (!indexed || values.length === 0) return truthOf(test);
  return truthOf(`(${indexed(draft.dialect.rows([draft.cells(type, values)], draft.bind))} AND ${test})`);
}

export function identical(left: Sql, right: Sql, draft: Draft): Sql {
  const [a, b] = alike([left, right], draft);
  const exact = `${identityOf(a, draft)} = ${identityOf(b, draft)}`;
  const isLoose = identityOf(a, draft) !== a.text && (isSafeText(a.value) || isSafeText(b.value));
  const test = isLoose ? `(${a.text} = ${b.text} AND ${exact})` : `(${exact})`;
  return withIndex(test, a, b.value === undefined || b.value === null ? [] : [b.value], draft);
}

/** In a `test`, null may become false. */
export function compared(operator: string, left: Sql, right: Sql, test: boolean, draft: Draft): Sql {
  const [a, b] = alike([left, right], draft);
  const { nan } = draft.dialect;
  const isEquality = operator === '=' || operator === '!=';
  const plain = isEquality
    ? `${operator === '=' ? '' : 'NOT '}${identical(a, b, draft).text}`
    : `${orderOf(a, draft)} ${operator} ${orderOf(b, draft)}`;
  if (a.type !== 'double' || !nan) return truthOf(`(${plain})`);

  // The database puts NaN above all else, and ours is in no order. It is enough to test the greater side.
  const isNumber = ({ value }: Sql): boolean => typeof value === 'number' && !Number.isNaN(value);
  const [greater, other] = operator.startsWith('<') ? [b, a] : [a, b];
  if (isNumber(greater) || (isEquality && isNumber(other))) return truthOf(`(${plain})`);
  const guarded = operator === '!=' ? `(${plain} OR ${a.text} = ${nan})` : `(${plain} AND ${greater.text} <> ${nan})`;
  const keepsNull = isNumber(other) || (test && operator !== '!=');
  return truthOf(keepsNull ? guarded : `(CASE WHEN ${other.text} IS NOT NULL THEN ${guarded} END)`);
}

/** Whether some values are those of one of the rows, given column by column. It is null only for a single null. */
export function among(subjects: readonly Sql[], columns: readonly (readonly Value[])[], draft: Draft): Sql {
  const { text } = inList(subjects, columns, draft);
  return withIndex(text, subjects[0], subjects.length === 1 ? columns[0] : [], draft);
}

function inList(subjects: readonly Sql[], columns: readonly (readonly Value[])[], draft: Draft): Sql {
  const { dialect } = draft;
  const [first] = subjects.map(usable);
  const size = columns[0].length;
  if (size === 0) return truthOf(`(CASE WHEN ${first.text} IS NOT NULL THEN FALSE END)`);
  if (subjects.some(({ type }) => type === 'decimal') && !dialect.hasExactDecimals) {
    // A list would round them all to one scale.
    if (subjects.length > 1 || size > LONGEST_LIST) refuse();
    const tests = columns[0].map((value) => identical(first, draft.constant('decimal', value), draft).text);
    return truthOf(`(${tests.join(' OR ')})`);
  }
  const tuple = (texts: readonly string[]): string => (texts.length > 1 ? `(${texts.join(', ')})` : texts[0]);
  if (size > LONGEST_LIST && !dialect.strings.identity) {
    const cells = subjects.map(({ type, isPlain }, i) => draft.cells(type, columns[i], isPlain));
    return truthOf(`(${tuple(subjects.map(({ text }) => text))} IN (${dialect.rows(cells, draft.bind)}))`);
  }
  const rows = columns[0].map((_, row) =>
    subjects.map(({ type, isPlain }, i) => draft.constant(type, columns[i][row], isPlain)),
  );
  const test = (form: (value: Sql) => string): string =>
    `${tuple(subjects.map(form))} IN (${rows.map((row) => tuple(row.map(form))).join(', ')})`;
  const [exact, loose] = [test((value) => identityOf(value, draft)), test(({ text }) => text)];
  const isSafe = subjects.every(({ type }, i) => !isText(type) || columns[i].every(isSafeText));
  return truthOf(isSafe && loose !== exact ? `(${loose} AND ${exact})` : `(${exact})`);
}
