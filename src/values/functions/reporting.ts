// Functions for the plans of reasoning, which take terms of any kind. No query can spell their names.

import { comparatorFor } from '../order.js';
import { blankLabel, spellTerm } from '../spell.js';
import type { Term } from '../term.js';
import { blank, kindOf, textOf } from '../term.js';
import { isValueOf } from '../value-spaces.js';
import type { FunctionTable } from './table.js';
import { total } from './table.js';

/** A term as Turtle writes it without prefixes. A blank node has the label that it has in answers. */
export const SPELLING = 'spelling of';

/** Whether one term comes before another in ORDER BY. Unlike `<`, it decides for any two. */
export const PRECEDES = 'comes before';

/** Whether a term is in the value space of a datatype, which is given as a string. */
export const IS_VALUE_OF = 'is a value of';

const compareTerms = comparatorFor('term');

function spelling(term: Term): string {
  return spellTerm(kindOf(term) === 'blank' ? blank(blankLabel(textOf(term))) : term);
}

export const REPORTING: FunctionTable = {
  [SPELLING]: [total(['term'], 'string', spelling)],
  [IS_VALUE_OF]: [total(['term', 'string'], 'boolean', isValueOf)],
  [PRECEDES]: [total(['term', 'term'], 'boolean', (a, b) => compareTerms(a, b) < 0)],
};
