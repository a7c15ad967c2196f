// Equality of terms, decided from how they are built. This is what lets a plan join on columns and not on IRIs.

import { fromTerm, headFor, toTerm } from '../values/lexical.js';
import type { Template } from '../values/template.js';
import { isInjective, matchTemplate, mayMake, mayMeet } from '../values/template-match.js';
import type { Head, Term } from '../values/term.js';
import { headOf } from '../values/term.js';
import type { Value, ValueType } from '../values/value.js';
import { sameValue } from '../values/value.js';
import type { Constant, Expr, Fill } from './expr.js';
import { and, call, constant, exprKey, FALSE, member, TRUE, unfill } from './expr.js';

/** The kind, datatype or language that all its terms have, if that is known. */
export function knownHead(expr: Expr): Head | undefined {
  if (expr.type !== 'term') return headFor(expr.type);
  if (expr.kind === 'fill') return expr.template.head;
  return expr.kind === 'constant' && expr.value !== null ? headOf(expr.value as Term) : undefined;
}

/** The term as a value of this type, if holding it so gives back the same term. */
function valueAs(type: ValueType, term: Term): Value | undefined {
  if (type === 'term') return term;
  const typed = fromTerm(term);
  return typed.type === type && toTerm(type, typed.value) === term ? typed.value : undefined;
}

/** A constant in the most specific type that keeps it the same term. */
export function narrowed(expr: Constant): Constant {
  if (expr.type !== 'term' || expr.value === null) return expr;
  const { type } = fromTerm(expr.value as Term);
  const value = valueAs(type, expr.value as Term);
  return value === undefined ? expr : constant(type, value);
}

function equal(a: Expr, b: Expr): Expr {
  return exprKey(a) === exprKey(b) ? TRUE : call('sameTerm', a, b);
}

function equalsTerm(expr: Expr, term: Term): Expr {
  if (expr.kind === 'constant') return toTerm(expr.type, expr.value) === term ? TRUE : FALSE;
  if (expr.kind !== 'fill') {
    const value = valueAs(expr.type, term);
    return value === undefined ? FALSE : equal(expr, constant(expr.type, value));
  }
  const { template, args } = expr;
  if (!isInjective(template)) return mayMake(template, term) ? equal(expr, constant('term', term)) : FALSE;
  const values = matchTemplate(template, term);
  return values ? and(args.map((arg, i) => equal(arg, constant(template.types[i], values[i])))) : FALSE;
}

/** The one template that covers both, where they differ only in their arguments' types. */
function generalised(a: Template, b: Template): Template | undefined {
  const isAlike = a.escaped === b.escaped && JSON.stringify(a.texts) === JSON.stringify(b.texts);
  if (!isAlike || a.types.includes('term') || b.types.includes('term')) return undefined;
  return { ...a, types: a.types.map((type, i) => (type === b.types[i] ? type : 'string')) };
}

function equalFills(a: Fill, b: Fill): Expr {
  if (!mayMeet(a.template, b.template)) return FALSE;
  const both = generalised(a.template, b.template);
  if (!both || !isInjective(both)) return equal(a, b);
  const as = (arg: Expr, type: ValueType): Expr => (arg.type === type ? arg : call('str', arg));
  return and(both.types.map((type, i) => equal(as(a.args[i], type), as(b.args[i], type))));
}

/**
 * A condition that is true exactly where the two are the same term, given that neither is null.
 * It is FALSE where they never are.
 */
export function sameTerm(a: Expr, b: Expr): Expr {
  if (a.kind === 'constant' && b.kind === 'constant' && a.type === b.type) {
    return sameValue(a.value, b.value) ? TRUE : FALSE;
  }
  if (b.kind === 'constant') return equalsTerm(a, toTerm(b.type, b.value));
  if (a.kind === 'constant') return sameTerm(b, a);
  const [headA, headB] = [knownHead(a), knownHead(b)];
  if (headA !== undefined && headB !== undefined && headA !== headB) return FALSE;
  if (a.kind === 'fill' && b.kind === 'fill') return equalFills(a, b);
  if (b.kind === 'fill') return sameTerm(b, a);
  if (a.kind !== 'fill' || b.type !== 'term' || !isInjective(a.template)) return equal(a, b);
  // Taking the stored term apart, mostly once for static data, saves building one for each row of a stream.
  return and(a.args.map((arg, i) => call('sameTerm', arg, unfill(a.template, i, b))));
}

/** As `sameTerm`, with any of these terms. */
export function isOneOf(expr: Expr, terms: ReadonlySet<Term>): Expr {
  if (expr.kind === 'constant') return terms.has(toTerm(expr.type, expr.value)) ? TRUE : FALSE;
  let subject: Expr = expr;
  let values: (Value | undefined)[];
  if (expr.kind !== 'fill') {
    values = Array.from(terms, (term) => valueAs(expr.type, term));
  } else if (expr.args.length === 1 && isInjective(expr.template)) {
    subject = expr.args[0];
    values = Array.from(terms, (term) => matchTemplate(expr.template, term)?.[0]);
  } else {
    values = [...terms].filter((term) => mayMake(expr.template, term));
  }
  const possible = values.filter((value) => value !== undefined);
  if (possible.length > 1) return member(subject, possible);
  return possible.length === 0 ? FALSE : sameTerm(subject, constant(subject.type, possible[0]));
}
