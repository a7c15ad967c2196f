// Compares two bags of rows, up to a renaming of blank nodes.

import { spellTerm } from '../src/values/spell.js';
import { kindOf, type Term } from '../src/values/term.js';

/** A solution, a triple or a quad. Null is an unbound variable. */
export type Row = readonly (Term | null)[];

/** Whether a row may come `actual` times where it is expected `expected` times. Both are at least 1. */
type Cardinality = (expected: number, actual: number) => boolean;

interface Entry {
  readonly row: Row;
  /** What a renaming leaves unchanged. */
  readonly shape: string;
  readonly count: number;
}

const MOST_SHOWN = 5;

const isBlank = (term: Term | null): term is Term => term !== null && kindOf(term) === 'blank';

/** The row's text with every blank node spelled alike. */
export function outline(row: Row): string {
  return row.map((term) => (term === null ? 'UNDEF' : isBlank(term) ? '[]' : spellTerm(term))).join(' ');
}

export function spellRows(rows: readonly Row[]): string {
  return rows.map((row) => row.map((term) => (term === null ? 'UNDEF' : spellTerm(term))).join(' ')).join('\n');
}

/** The distinct rows. A shape tells where else the row's blank nodes stand, which leaves little to search. */
function entriesOf(rows: readonly Row[]): Entry[] {
  const counted = new Map<string, { row: Row; count: number }>();
  for (const row of rows) {
    const key = JSON.stringify(row);
    counted.set(key, { row, count: (counted.get(key)?.count ?? 0) + 1 });
  }
  const places = new Map<Term, string[]>();
  for (const { row } of counted.values()) {
    row.forEach((term, column) => {
      if (isBlank(term)) places.set(term, [...(places.get(term) ?? []), `${column} ${outline(row)}`]);
    });
  }
  return [...counted.values()].map(({ row, count }) => {
    const shape = JSON.stringify(row.map((term) => (isBlank(term) ? places.get(term)?.toSorted() : term)));
    return { row, count, shape };
  });
}

/** One to one, from expected blank nodes to actual ones. */
type Renaming = ReadonlyMap<Term, Term>;

function extend(renaming: Renaming, expected: Row, actual: Row): Renaming | undefined {
  const extended = new Map(renaming);
  for (const [column, from] of expected.entries()) {
    const to = actual[column];
    if (!isBlank(from) || !isBlank(to) || extended.get(from) === to) continue;
    if (extended.has(from) || [...extended.values()].includes(to)) return undefined;
    extended.set(from, to);
  }
  return extended;
}

function match(expected: readonly Entry[], actual: readonly Entry[], fits: Cardinality, renaming: Renaming): boolean {
  if (expected.length === 0) return actual.length === 0;
  const [first, ...rest] = expected;
  return actual.some((candidate, index) => {
    if (candidate.shape !== first.shape || !fits(first.count, candidate.count)) return false;
    const extended = extend(renaming, first.row, candidate.row);
    return extended !== undefined && match(rest, actual.toSpliced(index, 1), fits, extended);
  });
}

/** The members of one bag that the other lacks. */
function surplus(bag: readonly string[], other: readonly string[]): string[] {
  const left = [...bag];
  for (const member of other) if (left.includes(member)) left.splice(left.indexOf(member), 1);
  return left;
}

function describe(expected: readonly Row[], actual: readonly Row[]): string {
  const [wanted, given] = [expected.map(outline), actual.map(outline)];
  const some = (label: string, rows: readonly string[]): string[] =>
    rows.slice(0, MOST_SHOWN).map((row) => `${label}: ${row}`);
  const lines = [...some('missing', surplus(wanted, given)), ...some('unexpected', surplus(given, wanted))];
  if (lines.length === 0) return 'the rows share their blank nodes in another way';
  return [`expected ${expected.length} rows, got ${actual.length}`, ...lines].join('\n');
}

/**
 * How the bags differ, or undefined if they do not. With `reduced`, a row may come fewer times than expected, but
 * at least once.
 */
export function difference(
  expected: readonly Row[],
  actual: readonly Row[],
  { reduced = false }: { readonly reduced?: boolean } = {},
): string | undefined {
  const fits: Cardinality = (wanted, given) => (reduced ? given <= wanted : given === wanted);
  const [wanted, given] = [entriesOf(expected), entriesOf(actual)];
  const shapes = (entries: readonly Entry[]): string => JSON.stringify(entries.map(({ shape }) => shape).sort());
  // A row with no blank node is its own shape, so only the others need a search.
  const isOpen = ({ row }: Entry): boolean => row.some(isBlank);
  const counts = new Map(given.map(({ shape, count }) => [shape, count]));
  const same =
    shapes(wanted) === shapes(given) &&
    wanted.every((entry) => isOpen(entry) || fits(entry.count, counts.get(entry.shape) ?? 0)) &&
    match(wanted.filter(isOpen), given.filter(isOpen), fits, new Map());
  return same ? undefined : describe(expected, actual);
}
