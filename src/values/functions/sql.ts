// The functions that SQL needs beyond SPARQL's. Each is written for typed values, and gives null for an error.

import { fromTerm, toTerm } from '../lexical.js';
import { comparatorFor } from '../order.js';
import type { Term } from '../term.js';
import type { Value } from '../value.js';
import { COLUMN_TYPES, COMPOUND_TYPES } from '../value.js';
import type { Overload } from './overload.js';
import { SQL_ARRAYS } from './sql-arrays.js';
import { SQL_NUMBERS } from './sql-numbers.js';
import { SQL_REGEXES } from './sql-regexes.js';
import { SQL_STRINGS } from './sql-strings.js';
import { SQL_TIMES } from './sql-times.js';
import type { FunctionTable } from './table.js';
import { total } from './table.js';

function extreme(direction: 1 | -1): Overload[] {
  return [...COLUMN_TYPES, ...COMPOUND_TYPES].map((type) => {
    const compare = comparatorFor(type);
    return total([type, type], type, (a, b) => (compare(a, b) * direction >= 0 ? a : b));
  });
}

/** The same function on terms, which is what the optimiser looks for once it has lost an argument's type. */
function onTerms(overloads: readonly Overload[]): Overload {
  const apply = (...terms: Term[]): Value => {
    const args = terms.map(fromTerm);
    const overload = overloads.find(
      ({ params, rest }) => params.length <= args.length && args.every(({ type }, i) => type === (params[i] ?? rest)),
    );
    const result = overload?.apply(...(args.map(({ value }) => value) as never[])) ?? null;
    return overload && result !== null ? toTerm(overload.returns, result) : null;
  };
  return { params: [], rest: 'term', returns: 'term', apply };
}

export function sqlFunctions(typed: FunctionTable): FunctionTable {
  return Object.fromEntries(
    Object.entries(typed).map(([name, overloads]) => [`sql:${name}`, [...overloads, onTerms(overloads)]]),
  );
}

export const SQL = sqlFunctions({
  ...SQL_STRINGS,
  ...SQL_REGEXES,
  ...SQL_NUMBERS,
  ...SQL_TIMES,
  ...SQL_ARRAYS,
  greatest: extreme(1),
  least: extreme(-1),
});
