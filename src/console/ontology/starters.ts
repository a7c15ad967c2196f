// Axioms as sentences with blanks, for those who know no OWL.

import type { Remark } from '../../server/shapes.js';
import { tokensOf } from '../ui/tokens.js';
import type { Sort } from './hierarchy.js';

export type Blank = Sort | 'number' | 'seconds';

export interface Starter {
  /** In it and in `turtle`, `{0}` stands for the first blank. */
  readonly sentence: string;
  readonly blanks: readonly Blank[];
  readonly turtle: string;
}

const CLASSES: readonly Blank[] = ['classes', 'classes'];
const PROPERTIES: readonly Blank[] = ['properties', 'properties'];

export const STARTERS: readonly Starter[] = [
  { sentence: 'Every {0} is also a {1}', blanks: CLASSES, turtle: '{0} rdfs:subClassOf {1} .' },
  { sentence: 'A {0} is the same as a {1}', blanks: CLASSES, turtle: '{0} owl:equivalentClass {1} .' },
  { sentence: 'No {0} is a {1}', blanks: CLASSES, turtle: '{0} owl:disjointWith {1} .' },
  {
    sentence: 'Whatever has a {0} above {1} is a {2}',
    blanks: ['properties', 'number', 'classes'],
    turtle: '[ owl:onProperty {0} ; ontide:above {1} ]\n  rdfs:subClassOf {2} .',
  },
  {
    sentence: 'Whatever has a {0} below {1} is a {2}',
    blanks: ['properties', 'number', 'classes'],
    turtle: '[ owl:onProperty {0} ; ontide:below {1} ]\n  rdfs:subClassOf {2} .',
  },
  {
    sentence: 'Whatever has a {0} that is a {1} is a {2}',
    blanks: ['properties', 'classes', 'classes'],
    turtle: '[ owl:onProperty {0} ; owl:someValuesFrom {1} ]\n  rdfs:subClassOf {2} .',
  },
  {
    sentence: 'Whatever has been a {0} for {1} seconds is a {2}',
    blanks: ['classes', 'seconds', 'classes'],
    turtle: '[ ontide:hasBeen {0} ; ontide:for "PT{1}S" ]\n  rdfs:subClassOf {2} .',
  },
  { sentence: 'Wherever {0} holds, so does {1}', blanks: PROPERTIES, turtle: '{0} rdfs:subPropertyOf {1} .' },
  { sentence: '{0} is the reverse of {1}', blanks: PROPERTIES, turtle: '{0} owl:inverseOf {1} .' },
  { sentence: '{0} carries on along a chain', blanks: ['properties'], turtle: '{0} a owl:TransitiveProperty .' },
  { sentence: 'Whatever has a {0} is a {1}', blanks: ['properties', 'classes'], turtle: '{0} rdfs:domain {1} .' },
  { sentence: 'Every value of {0} is a {1}', blanks: ['properties', 'classes'], turtle: '{0} rdfs:range {1} .' },
];

export function isSort(blank: Blank): blank is Sort {
  return blank === 'classes' || blank === 'properties';
}

export const UNFILLED = '…';

export function filled(template: string, values: readonly string[]): string {
  return template.replace(/\{(\d)\}/g, (_, at: string) => values[Number(at)] || UNFILLED);
}

/**
 * What is typed in a blank may lack its prefix. It is then a term that `find` knows, or else a new one, under the empty
 * prefix if the project has that, and otherwise beside the sentence's other terms.
 */
export function statementOf(
  { turtle, blanks }: Starter,
  typed: readonly string[],
  find: (sort: Sort, name: string) => string | undefined,
  hasEmptyPrefix: boolean,
): string {
  const isBare = (value: string, at: number): boolean => isSort(blanks[at]) && value !== '' && !value.includes(':');
  const values = blanks.map((blank, at) => {
    const value = typed.at(at)?.trim() ?? '';
    if (/^(?:https?|urn):/.test(value)) return `<${value}>`;
    return isSort(blank) && isBare(value, at) ? (find(blank, value) ?? value) : value;
  });
  const beside = hasEmptyPrefix ? undefined : values.map((value) => /^[\w.-]+:/.exec(value)?.[0]).find(Boolean);
  const named = values.map((value, at) => (isBare(value, at) ? (beside ?? ':') + value.replace(/\s+/g, '_') : value));
  return filled(turtle, named);
}

/** The first blank that is left in a text. In a comment or a label, the same sign is only a sign. */
export function unfilledIn(text: string): Remark | undefined {
  let before = '';
  for (const { kind, text: token } of tokensOf(text)) {
    if ((kind === 'plain' && token.includes(UNFILLED)) || token === `"PT${UNFILLED}S"`) {
      const lines = (before + token.slice(0, token.indexOf(UNFILLED))).split('\n');
      return {
        message: 'A blank is still to be filled in.',
        line: lines.length,
        column: lines[lines.length - 1].length + 1,
      };
    }
    before += token;
  }
  return undefined;
}

/** The draft with a statement in place of the one written before, or else after what it has. */
export function rewritten(draft: string, before: string | undefined, statement: string): string {
  if (before !== undefined && draft.includes(before)) return draft.replace(before, () => statement);
  return draft.trim() === '' ? statement : `${draft.trimEnd()}\n${statement}`;
}
