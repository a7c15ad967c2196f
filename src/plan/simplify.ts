// Simplifies expressions: folds constants, gives them their specific types, and decides what it can about terms
// from how they are built.

import { ORDER_CLASS, ORDER_CLASSES } from '../values/functions/comparison.js';
import { converter } from '../values/functions/registry.js';
import { fromTerm, toTerm } from '../values/lexical.js';
import { fillTemplate } from '../values/template.js';
import { matchTemplate } from '../values/template-match.js';
import type { Term, TermKind } from '../values/term.js';
import { kindOf } from '../values/term.js';
import type { Value, ValueType } from '../values/value.js';
import { isNumeric } from '../values/value.js';
import type { NotNull } from './analyses/not-null.js';
import { isNeverNull } from './analyses/not-null.js';
import type { Call, Constant, Expr } from './expr.js';
import { and, argsOf, call, conjuncts, constant, eachOnce, FALSE, isCall, isNull, isVolatile } from './expr.js';
import { exprKey, isSpecialForm, mapArgs, member, or, overloadOf, TRUE } from './expr.js';
import { isOneOf, knownHead, narrowed, sameTerm } from './same-term.js';

const KIND_TESTS = new Map<string, TermKind>([
  ['isiri', 'iri'],
  ['isuri', 'iri'],
  ['isblank', 'blank'],
  ['isliteral', 'literal'],
]);

/** These see only a number's value, so `1.0` may become `1`. */
const BY_VALUE = new Set(['=', '!=', '<', '<=', '>', '>=', '+', '-', '*', '/']);

/** Types whose equal values are the same term. */
const CANONICAL = new Set<ValueType>(['string', 'integer', 'decimal', 'boolean', 'timestamp', 'date']);

function isConstant(expr: Expr): expr is Constant {
  return expr.kind === 'constant';
}

function hasValue(expr: Expr, value: boolean): boolean {
  return isConstant(expr) && expr.value === value;
}

function isResource(expr: Expr): boolean {
  const head = knownHead(expr);
  return head !== undefined && kindOf(head) !== 'literal';
}

function byValue(arg: Expr, others: readonly Expr[], name: string): Expr {
  if (!isConstant(arg) || arg.type !== 'term') return arg;
  const { type, value } = fromTerm(arg.value as Term);
  // A time keeps its zone through arithmetic, so only a comparison may forget it.
  const isCompared = /[<=>]/.test(name) && others.some((other) => other.type === type);
  return isNumeric(type) || isCompared ? constant(type, value) : arg;
}

/** x = a or x = b, as IN gives, is one look in a set. */
function asSetTests(alternatives: readonly Expr[]): Expr[] {
  const sets = new Map<string, { readonly subject: Expr; readonly values: Value[] }>();
  const others = alternatives.filter((test) => {
    const [subject, wanted] = isCall(test, 'sameTerm') ? test.args : [];
    if (!wanted || !isConstant(wanted) || wanted.type !== subject.type) return true;
    const set = sets.get(exprKey(subject)) ?? { subject, values: [] };
    sets.set(exprKey(subject), set);
    set.values.push(wanted.value);
    return false;
  });
  const tests = Array.from(sets.values(), ({ subject, values }) =>
    values.length > 1 ? member(subject, values) : call('sameTerm', subject, constant(subject.type, values[0])),
  );
  return [...tests, ...others];
}

class Simplifier {
  readonly #notNull: NotNull;

  constructor(notNull: NotNull) {
    this.#notNull = notNull;
  }

  /** In a `test`, all that matters is whether the result is true, so null may become false. */
  run(expr: Expr, test: boolean): Expr {
    if (expr.kind === 'column') return expr;
    if (expr.kind === 'constant') return narrowed(expr);
    if (isCall(expr, 'term')) return this.run(expr.args[0], false);
    if (isCall(expr, '&&') || isCall(expr, '||')) {
      const args = expr.args.map((arg) => this.run(arg, test));
      return this.#connective(expr.name, args, test);
    }
    if (expr.kind === 'call') {
      const args = expr.args.map((arg) => this.run(arg, false));
      // A null may have lost its type, and not every function takes terms.
      if (!isSpecialForm(expr) && args.some(isNull)) return constant(expr.type, null);
      return this.#call(expr.name, args, test);
    }
    if (expr.kind === 'member' && expr.args[0].type === 'term') {
      const arg = this.run(expr.args[0], false);
      if (isNull(arg)) return constant('boolean', null);
      return this.#whereBound([arg], isOneOf(arg, expr.values as ReadonlySet<Term>), test);
    }
    return this.#folded(mapArgs(expr, (arg) => this.sameType(arg)));
  }

  sameType(expr: Expr): Expr {
    const simple = this.run(expr, false);
    if (simple.type === expr.type) return simple;
    if (isNull(simple)) return constant(expr.type, null);
    return isConstant(simple) ? constant('term', toTerm(simple.type, simple.value)) : call('term', simple);
  }

  /** For an expression that passes null on. */
  #folded(expr: Expr): Expr {
    const args = argsOf(expr);
    if (args.some(isNull)) return constant(expr.type, null);
    if (!args.every(isConstant) || isVolatile(expr)) return expr;
    const values = args.map(({ value }) => value);
    switch (expr.kind) {
      case 'fill':
        return narrowed(constant('term', fillTemplate(expr.template, values)));
      case 'unfill':
        return constant(expr.type, matchTemplate(expr.template, values[0] as Term)?.[expr.index] ?? null);
      case 'member':
        return expr.values.has(values[0]) ? TRUE : FALSE;
      case 'call': {
        const { params, rest, apply } = overloadOf(expr);
        const held = args.map(({ type, value }, i) => converter(type, params[i] ?? rest)?.(value) ?? value);
        return narrowed(constant(expr.type, apply(...(held as never[]))));
      }
      default:
        return expr;
    }
  }

  #connective(name: '&&' | '||', args: readonly Expr[], test: boolean): Expr {
    const decisive = name === '||';
    const flat = args
      .flatMap((arg) => (isCall(arg, name) ? arg.args : [arg]))
      .map((arg) => (isNull(arg) ? constant('boolean', test ? false : null) : arg));
    if (flat.some((arg) => hasValue(arg, decisive))) return constant('boolean', decisive);
    const open = flat.filter((arg) => !hasValue(arg, !decisive));
    if (open.some(isVolatile)) return (decisive ? or : and)(open);
    return decisive ? or(asSetTests(eachOnce(open))) : and(eachOnce(open));
  }

  #bound(expr: Expr): Expr {
    if (isNeverNull(expr, this.#notNull)) return TRUE;
    if (isNull(expr)) return FALSE;
    if (expr.kind !== 'fill') return call('bound', expr);
    const parts = expr.args.map((arg) => this.#bound(arg));
    return this.#connective('&&', parts, true);
  }

  /** `result` where all of `args` are bound, and otherwise null. */
  #whereBound(args: readonly Expr[], result: Expr, test: boolean): Expr {
    const tests = args.map((arg) => this.#bound(arg));
    const bound = this.#connective('&&', tests, true);
    if (test) return this.#connective('&&', [bound, result], true);
    // Parts of a term that does not fit a template are null, where the terms are simply different.
    const isSure = conjuncts(result).every((part) => !argsOf(part).some(({ kind }) => kind === 'unfill'));
    const decided = isSure ? result : call('coalesce', result, FALSE);
    return hasValue(bound, true) ? decided : call('if', bound, decided, constant('boolean', null));
  }

  #call(name: string, args: readonly Expr[], test: boolean): Expr {
    if (name === 'bound') return this.#bound(args[0]);
    if (name === 'if' && isConstant(args[0])) {
      return isNull(args[0]) ? constant('term', null) : args[args[0].value ? 1 : 2];
    }
    if (name === 'if' && this.#isSameEitherWay(args)) return args[1];
    if (name === 'if') return args.slice(1).every(isNull) ? args[1] : call(name, ...args);
    if (name === 'coalesce') return this.#coalesce(args);
    if (args.some(isNull)) return constant(call(name, ...args).type, null);
    if (name === 'sameTerm') return this.#sameTerm(args[0], args[1], test);
    if (name === '!' && test && isCall(args[0], 'if') && isNull(args[0].args[2])) {
      const [condition, value] = args[0].args;
      return this.#connective('&&', [condition, this.#call('!', [value], true)], true);
    }

    const orderClass = name === ORDER_CLASS ? ORDER_CLASSES[args[0].type] : undefined;
    if (orderClass && isNeverNull(args[0], this.#notNull)) return constant('string', orderClass);
    const head = KIND_TESTS.has(name) ? knownHead(args[0]) : undefined;
    if (head !== undefined) return this.#whereBound(args, kindOf(head) === KIND_TESTS.get(name) ? TRUE : FALSE, test);
    const typed = BY_VALUE.has(name) ? args.map((arg) => byValue(arg, args, name)) : args;
    if (name === '=' || name === '!=') {
      const [a, b] = typed;
      if (isResource(a) || isResource(b) || (a.type === b.type && CANONICAL.has(a.type))) {
        return name === '=' ? this.#sameTerm(a, b, test) : this.#call('!', [this.#sameTerm(a, b, false)], test);
      }
    }
    const rebuilt = call(name, ...typed);
    return isCall(rebuilt, name) ? this.#folded(rebuilt) : rebuilt;
  }

  #isSameEitherWay([condition, a, b]: readonly Expr[]): boolean {
    const isSame = a.kind === 'column' && b.kind === 'column' && a.name === b.name;
    return isSame && condition.type === 'boolean' && isNeverNull(condition, this.#notNull);
  }

  #sameTerm(a: Expr, b: Expr, test: boolean): Expr {
    if (isVolatile(a) || isVolatile(b)) return call('sameTerm', a, b);
    const same = sameTerm(a, b);
    const isUnchanged = isCall(same, 'sameTerm') && a.kind !== 'fill' && b.kind !== 'fill';
    return isUnchanged ? same : this.#whereBound([a, b], same, test);
  }

  #coalesce(args: Call['args']): Expr {
    const open = args.filter((arg) => !isNull(arg));
    const last = open.findIndex((arg) => isNeverNull(arg, this.#notNull));
    const reached = last < 0 ? open : open.slice(0, last + 1);
    return reached.length > 1 ? call('coalesce', ...reached) : (reached[0] ?? constant('term', null));
  }
}

/** The same terms, perhaps in a more specific type. */
export function simplify(expr: Expr, notNull: NotNull): Expr {
  return new Simplifier(notNull).run(expr, false);
}

export function simplifyKeepingType(expr: Expr, notNull: NotNull): Expr {
  return new Simplifier(notNull).sameType(expr);
}

/** A condition that is true for the same rows. It is FALSE itself if it is seen to be true for none. */
export function simplifyCondition(condition: Expr, notNull: NotNull): Expr {
  const simple = new Simplifier(notNull).run(condition, true);
  return isConstant(simple) ? (simple.value === true ? TRUE : FALSE) : simple;
}
