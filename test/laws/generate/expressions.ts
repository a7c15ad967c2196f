// Random conditions, computed values, VALUES blocks and aggregates over a pattern's variables.

import { SEPARATOR } from '../../reference/plain-sparql.js';
import type { Term, Window } from '../../reference/scenario.js';
import { XSD, isBlank, isNumber, isString, literal } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { type Variable, holdsIris, holdsNumbers, holdsStrings, holdsTimes, isOrdered } from './variables.js';
import { THINGS } from './vocabulary.js';

const COMPARISONS = ['=', '!=', '<', '<=', '>', '>='];

function constantFor(dice: Dice, variable: Variable): Term {
  const values = variable.values.filter((value) => !isBlank(value));
  return dice.pick(values.length > 0 ? values : THINGS);
}

/** True, false or an error by the standard alone, so it can be negated. */
function exactCondition(dice: Dice, variables: readonly Variable[]): string {
  const variable = dice.pick(variables);
  const { name } = variable;
  const sort = [holdsNumbers, holdsStrings, holdsIris, holdsTimes].find((holds) => holds(variable));
  if (sort && dice.chance(0.75)) {
    const other = dice.chance(0.3) ? dice.pick(variables.filter(sort)).name : constantFor(dice, variable);
    return `${name} ${dice.pick(sort === holdsIris ? ['=', '!=', '!='] : COMPARISONS)} ${other}`;
  }
  return dice.pick([
    `${dice.pick(['BOUND', 'isIRI', 'isLiteral', 'isBlank', 'isNumeric'])}(${name})`,
    `sameTerm(${name}, ${constantFor(dice, variable)})`,
    `!sameTerm(${name}, ${dice.pick(variables).name})`,
    `LANG(${name}) = ""`,
  ]);
}

export function randomCondition(dice: Dice, variables: readonly Variable[]): string {
  const exact = (): string => `(${exactCondition(dice, variables)})`;
  const variable = dice.pick(variables);
  const constant = constantFor(dice, variable);
  const comparable = isNumber(constant) || isString(constant);
  return dice.weighted(
    [5, exact],
    [2, () => `!${exact()}`],
    [3, () => `${exact()} ${dice.pick(['||', '||', '&&'])} ${exact()}`],
    // Between unlike terms these may be false or an error, which a FILTER does not tell apart.
    [2, () => `${variable.name} ${dice.pick(comparable ? ['=', '<', '>'] : ['='])} ${constant}`],
    [1, () => `${variable.name} = ${dice.pick(variables).name}`],
    [1, () => `${variable.name} IN (${constant}, ${constantFor(dice, variable)})`],
  );
}

export function randomValue(dice: Dice, variables: readonly Variable[]): string {
  const any = (): string => dice.pick(variables).name;
  const numbers = variables.filter(({ values }) => values.some(isNumber));
  const texts = variables.filter((variable) => holdsIris(variable) || holdsStrings(variable));
  return dice.weighted(
    [numbers.length && 5, () => `${dice.pick(numbers).name} ${dice.pick(['+ 1', '- 2', '+ 0.5'])}`],
    [texts.length && 3, () => `${dice.pick(['STR', 'STRLEN', 'UCASE'])}(STR(${dice.pick(texts).name}))`],
    [2, () => `COALESCE(${any()}, ${dice.pick([any(), '0'])})`],
    [2, () => `IF(${exactCondition(dice, variables)}, ${any()}, ${dice.pick([any(), '1', '"no"'])})`],
    [1, () => exactCondition(dice, variables)],
    [1, () => dice.pick([any(), dice.pick(THINGS), `DATATYPE(${any()})`])],
  );
}

/** NOW(), or an edge of a window. Only a step says where a sliding window's edges are at another window's instant. */
export function randomClock(dice: Dice, windows: readonly Window[], beat: number): string {
  const edges = windows
    .filter(({ step, extent }) => extent.kind === 'sliding' && (step !== undefined || windows.length === 1))
    .flatMap(({ name }) => [`ontide:windowStart(${name})`, `ontide:windowEnd(${name})`]);
  const length = literal(`PT${beat * dice.between(1, 3)}S`, `<${XSD}dayTimeDuration>`);
  return dice.pick(['NOW()', `(NOW() - ${length})`, ...edges]);
}

export function randomValues(dice: Dice, variables: readonly Variable[], fresh: string): string {
  const variable = dice.pick(variables);
  const cell = (term: Term): string => (dice.chance(0.15) ? 'UNDEF' : term);
  const row = (): string => `(${cell(constantFor(dice, variable))} ${cell(dice.pick(['1', '2', '"1"']))})`;
  return `VALUES (${variable.name} ${fresh}) { ${dice.list(1, 3, row).join(' ')} }`;
}

export function randomAggregate(dice: Dice, variables: readonly Variable[]): string {
  const distinct = dice.chance(0.3) ? 'DISTINCT ' : '';
  const call = (names: string[], over: readonly Variable[], rest = ''): string =>
    `${dice.pick(names)}(${distinct}${dice.pick(over).name}${rest})`;
  const numbers = variables.filter((variable) => variable.values.some(isNumber) && sumsExactly(variable));
  const ordered = variables.filter((variable) => variable.alwaysBound && isOrdered(variable));
  const strings = ordered.filter(holdsStrings);
  return dice.weighted(
    [2, () => `COUNT(${distinct}*)`],
    [2, () => call(['COUNT'], variables)],
    [numbers.length && 8, () => call(['SUM', 'SUM', 'AVG'], numbers)],
    [ordered.length && 4, () => call(['MIN', 'MAX', 'MAX', 'SAMPLE'], ordered)],
    [strings.length && 6, () => call(['GROUP_CONCAT'], strings, `; SEPARATOR="${SEPARATOR}"`)],
  );
}

/** A decimal such as 0.1 is rounded when it meets a double, and the sum then depends on the order of its terms. */
function sumsExactly({ values }: Variable): boolean {
  const inexact = values.some((value) => /^"-?\d+\.[1-46-9]"\^\^.*decimal>$/.test(value));
  return !inexact || !values.some((value) => value.endsWith('double>'));
}
