// Ontide's answers in the reference's terms, and the comparison of the two.

import type * as RDF from '@rdfjs/types';
import type { Answer, Solution, Term } from '../reference/scenario.js';
import { isBlank, isNumber, literal, numberOf } from '../reference/terms.js';
import type { TimedBindings } from '../support/readings.js';

function fromRdfjs(term: RDF.Term): Term {
  if (term.termType === 'Literal') return literal(term.value, `<${term.datatype.value}>`, term.language);
  return term.termType === 'BlankNode' ? `_:${term.value}` : `<${term.value}>`;
}

export function answerOf({ time, bindings }: TimedBindings): Answer {
  return {
    time: new Date(time ?? NaN).getTime() / 1000,
    solutions: bindings.map((binding) =>
      Object.fromEntries(Object.entries(binding).map(([name, term]) => [`?${name}`, fromRdfjs(term)])),
    ),
  };
}

export async function collect(source: AsyncIterable<TimedBindings>): Promise<Answer[]> {
  const answers: Answer[] = [];
  for await (const answer of source) answers.push(answerOf(answer));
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

function spellAnswer(answer: Answer | undefined): string {
  if (!answer) return 'nothing more';
  return [`at ${answer.time} s`, ...answer.solutions.map(spell).sort()].join('\n  ');
}

export function withRows(answers: readonly Answer[]): Answer[] {
  return answers.filter((answer) => answer.solutions.length > 0);
}

/** Throws at the first instant whose rows differ as bags. An instant with no rows must give no answer. */
export function expectSameAnswers(actual: readonly Answer[], expected: readonly Answer[], who = 'Ontide'): void {
  const wanted = withRows(expected);
  for (let at = 0; at < Math.max(actual.length, wanted.length); at++) {
    const [got, want] = [spellAnswer(actual[at]), spellAnswer(wanted[at])];
    if (got !== want) throw new Error(`${who} gave ${got}\nbut should give ${want}`);
  }
}
