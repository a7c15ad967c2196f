// What a class or property rests on, by the axioms alone.

import { sourceNamed } from '../mapping.js';
import { compoundsIn, rulesOf } from '../rules.js';
import type { Axiom, ClassExpression, TemporalClass, World } from '../scenario.js';
import { TYPE } from '../terms.js';

export type Rigid = Extract<Axiom, { term: string }>;

/** What makes facts last. */
export type Holder = TemporalClass | Rigid;

const isTemporal = (expression: ClassExpression): expression is TemporalClass =>
  typeof expression !== 'string' && ['was', 'hasBeen', 'from'].includes(expression.kind);

/** Its classes and properties. */
function namesOf(expression: ClassExpression): string[] {
  if (typeof expression === 'string') return [expression.replace('^', '')];
  if ('parts' in expression) return expression.parts.flatMap(namesOf);
  return [expression.role, ...(expression.kind === 'some' ? [expression.filler] : [])].flatMap(namesOf);
}

/** The expressions, and the conditions of every rule that can give one of their names, directly or not. */
function conditionsOf(axioms: readonly Axiom[], expressions: readonly ClassExpression[]): ClassExpression[] {
  const conditions = new Set(expressions);
  const rules = axioms.flatMap(rulesOf);
  for (const condition of conditions) {
    const giving = rules.filter(({ to }) => namesOf(to).some((name) => namesOf(condition).includes(name)));
    for (const from of giving.flatMap((rule) => rule.from)) conditions.add(from);
  }
  return [...conditions];
}

export const operandsOf = (holder: Holder): readonly ClassExpression[] =>
  'term' in holder ? [holder.term] : holder.parts;

export function holdersIn(axioms: readonly Axiom[]): Holder[] {
  const conditions = axioms.flatMap(rulesOf).flatMap(({ from }) => from);
  return [...conditions.flatMap(compoundsIn).filter(isTemporal), ...axioms.filter((axiom) => 'term' in axiom)];
}

function namesBelow(axioms: readonly Axiom[], expression: ClassExpression): string[] {
  return conditionsOf(axioms, [expression]).flatMap(namesOf);
}

/** Those whose facts can bear on its operands. A rigid fact adds nothing by following from itself alone. */
export function holdersBelow(axioms: readonly Axiom[], holder: Holder): Holder[] {
  const conditions = conditionsOf(axioms, operandsOf(holder));
  const names = conditions.flatMap(namesOf);
  const own = 'term' in holder ? holder.term : undefined;
  const rigid = axioms.filter((axiom) => 'term' in axiom).filter((it) => it.term !== own && names.includes(it.term));
  return [...conditions.flatMap(compoundsIn).filter(isTemporal), ...rigid];
}

export function restsOnThreshold(axioms: readonly Axiom[], expression: ClassExpression): boolean {
  return conditionsOf(axioms, [expression])
    .flatMap(compoundsIn)
    .some(({ kind }) => kind === 'threshold');
}

/** Whether the stream can state a name that the expression rests on. Classes are taken to come from a column. */
export function mayGive(world: World, stream: string, expression: ClassExpression): boolean {
  const names = [TYPE, ...namesBelow(world.axioms, expression)];
  const pairs = world.maps.filter(({ source }) => source === stream).flatMap((map) => map.pairs);
  const isMapped = pairs.some(({ predicate }) => predicate.kind !== 'constant' || names.includes(predicate.term));
  return isMapped || sourceNamed(world, stream).format === 'trig';
}

/** Whether something that lasts can follow from itself. */
export function isRecursiveInTime(axioms: readonly Axiom[]): boolean {
  const rules = axioms.flatMap(rulesOf);
  return holdersIn(axioms).some((holder) => {
    if (!('term' in holder)) return holdersBelow(axioms, holder).includes(holder);
    const giving = rules.filter(({ to }) => namesOf(to).includes(holder.term)).flatMap(({ from }) => from);
    return giving.some((condition) => namesBelow(axioms, condition).includes(holder.term));
  });
}
