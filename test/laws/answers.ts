// Ontide's answers in the reference's terms, and the comparison of the two.

import type * as RDF from '@rdfjs/types';
import { hasOrder } from '../reference/evaluate.js';
import { type Answer, type Query, SECOND, type Solution, type Term } from '../reference/scenario.js';
import { isBlank, isNumber, isoTime, literal, numberOf } from '../reference/terms.js';
import type { TimedBindings } from '../support/readings.js';

/** Far more than any scenario has instants. */
const MOST_ANSWERS = 5000;

function fromRdfjs(term: RDF.Term): Term {
  if (term.termType === 'Literal') return literal(term.value, `<${term.datatype.value}>`, term.language);
  return term.termType === 'BlankNode' ? `_:${term.value}` : `<${term.value}>`;
}

/** A Date would lose the microseconds. */
export function microsecondsOf(time: string): number {
  const [, whole, fraction = '0'] = /^(.*?)(\.\d+)?Z$/.exec(time) ?? [];
  return Date.parse(`${whole}Z`) * 1000 + Math.round(Number(fraction) * SECOND);
}

export function answerOf({ time, bindings }: TimedBindings): Answer {
  return {
    time: microsecondsOf(String(time)),
    solutions: bindings.map((binding) =>
      Object.fromEntries(Object.entries(binding).map(([name, term]) => [`?${name}`, fromRdfjs(term)])),
    ),
  };
}

export async function collect(source: AsyncIterable<TimedBindings>): Promise<Answer[]> {
  const answers: Answer[] = [];
  for await (const answer of source) {
    if (answers.push(answerOf(answer)) > MOST_ANSWERS) throw new Error('the answers do not end');
  }
  return answers;
}

/** Blank nodes have no labels to agree on, and quotients have more digits in one evaluator than in the other. */
function comparable(term: Term): string {
  if (isBlank(term)) return '[]';
  return isNumber(term) ? `${Number(numberOf(term).toPrecision(15))}${term.slice(term.indexOf('^^'))}` : term;
}

function spell(solution: Solution): string {
  const cells = Object.entries(solution).map(([variable, term]) => `${variable}=${comparable(term)}`);
  return `(${cells.sort().join(' ')})`;
}

export function spellAnswer(answer: Answer | undefined, isOrdered: boolean): string {
  if (!answer) return 'nothing more';
  const rows = answer.solutions.map(spell);
  return [`at ${isoTime(answer.time)} (${answer.time / SECOND} s)`, ...(isOrdered ? rows : rows.sort())].join('\n  ');
}

/** How many different answers there are, the empty one included. */
export function varietyOf(answers: readonly Answer[]): number {
  return new Set(answers.map(({ solutions }) => spellAnswer({ time: 0, solutions }, false))).size;
}

export function withRows(answers: readonly Answer[]): Answer[] {
  return answers.filter((answer) => answer.solutions.length > 0);
}

/** Throws at the first instant whose rows differ, as bags or in order. An instant with no rows must give no answer. */
export function expectSameRows(
  actual: readonly Answer[],
  expected: readonly Answer[],
  who = 'Ontide',
  isOrdered = false,
): void {
  const wanted = withRows(expected);
  for (let at = 0; at < Math.max(actual.length, wanted.length); at++) {
    const [got, want] = [actual[at], wanted[at]].map((answer) => spellAnswer(answer, isOrdered));
    if (got !== want) throw new Error(`${who} gave ${got}\nbut should give ${want}`);
  }
}

export function expectSameAnswers(
  query: Query,
  actual: readonly Answer[],
  expected: readonly Answer[],
  who?: string,
): void {
  expectSameRows(actual, expected, who, hasOrder(query));
}

/** Throws at the first row that the one gives more often than the other. An ASK that is false gives no row. */
export function expectAmong(fewer: readonly Answer[], more: readonly Answer[], who: string, other: string): void {
  for (const { time, solutions } of fewer) {
    const unmatched = more.find((answer) => answer.time === time)?.solutions.map(spell) ?? [];
    for (const row of solutions.map(spell).filter((it) => !it.startsWith('(?boolean="false"'))) {
      if (!unmatched.includes(row))
        throw new Error(`${who} gave ${row} at ${time / SECOND} s more often than ${other}`);
      unmatched.splice(unmatched.indexOf(row), 1);
    }
  }
}
