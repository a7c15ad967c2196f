// Formulas that are valid but seldom meant. Each of these slips would give other answers without a word.

import type { Warnings } from '../../syntax/warnings.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { variableName } from '../../sparql/syntax/syntax.js';
import type { WrittenFormula } from '../syntax/having.js';
import type { Expansion, Variable } from './expansion.js';

interface Use {
  readonly variable: Variable;
  /** The nearest FORALL around it, if no EXISTS is nearer. */
  readonly forall?: WrittenFormula;
}

/** The variables that the rest of a stream names. */
export interface Outside {
  readonly where: ReadonlySet<string>;
  /** In the head, GROUP BY and HAVING AGGREGATE. */
  readonly read: ReadonlySet<string> | 'all';
}

function usesIn(formula: WrittenFormula, expansion: Expansion, forall?: WrittenFormula): Use[] {
  if ('parts' in formula) return formula.parts.flatMap((part) => usesIn(part, expansion, forall));
  if ('variables' in formula) return usesIn(formula.body, expansion, formula.kind === 'forall' ? formula : undefined);
  if ('body' in formula) return usesIn(formula.body, expansion, forall);
  return (formula.kind === 'test' ? formula.tokens : [...formula.index, ...formula.triples]).flatMap((token) => {
    const variable = expansion.variables.get(token);
    return variable && variable !== 'max' ? { variable, forall } : [];
  });
}

function nameOf(token: Token): string {
  return token.kind === 'word' ? `?${token.text}` : variableName(token);
}

const TO_THE_PAST = new Map([
  ['next', 'PREVIOUS'],
  ['eventually', 'ONCE'],
  ['always', 'HISTORICALLY'],
  ['until', 'SINCE'],
]);

/** Those used to LTL expect the current state to start as the first. */
function warnOfNoFuture(formula: WrittenFormula, warnings: Warnings): void {
  const past = TO_THE_PAST.get(formula.kind);
  if (past) {
    const hint = `The current state starts as the last. Write ${past}, or put it inside ONCE ( … ).`;
    warnings.add(formula.token, `there is no later state for this ${formula.kind.toUpperCase()} to read`, hint);
  } else if (![...TO_THE_PAST.values()].includes(formula.kind.toUpperCase())) {
    const parts = 'parts' in formula ? formula.parts : 'body' in formula ? [formula.body] : [];
    for (const part of parts) warnOfNoFuture(part, warnings);
  }
}

export function warnOfSlips(expansion: Expansion, { where, read }: Outside, warnings: Warnings): void {
  warnOfNoFuture(expansion.formula, warnings);
  const uses = usesIn(expansion.formula, expansion);
  const variables = [...new Set(expansion.variables.values())].filter((each) => each !== 'max');
  const isOfWhere = ({ token, isIndex }: Variable): boolean => !isIndex && where.has(nameOf(token));
  const isJoined = where.size === 0 || variables.some((each) => each.isFree && isOfWhere(each));
  for (const variable of variables) {
    const { token, isFree, isIndex, isInMacro } = variable;
    const own = uses.filter((use) => use.variable === variable);
    if (!isFree) {
      if (isInMacro || !isOfWhere(variable)) continue;
      const hint = `To mean that one, take ${token.text} out of the list.`;
      warnings.add(token, `this quantifier has a ${token.text} of its own, which is not WHERE's`, hint);
    } else if (isOfWhere(variable) || read === 'all' || read.has(nameOf(token))) {
      continue;
    } else if (own.every(({ forall }) => forall && forall === own[0].forall)) {
      const message = `FORALL does not list ${token.text}, so the formula is tested for each value by itself`;
      warnings.add(token, message, `If it is to hold for all of them, add ${token.text} to that list.`);
    } else if (isIndex && variables.some((each) => each.isIndex && !uses.some((use) => use.variable === each))) {
      const hint = 'Another index is quantified and never used. Is one of them misspelt?';
      warnings.add(token, `no quantifier binds the index ${token.text}`, hint);
    } else if (!isJoined && !isIndex) {
      const message = 'HAVING has none of the variables of WHERE, so it holds for all of its solutions or for none';
      warnings.add(token, message, `WHERE binds ${[...where].join(', ')}. Is ${token.text} meant to be one of them?`);
    }
  }
}
