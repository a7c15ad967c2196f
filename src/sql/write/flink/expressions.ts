// One node of an expression in Flink SQL, given its arguments.

import type { Call, Expr } from '../../../plan/expr.js';
import { constant, isSpecialForm } from '../../../plan/expr.js';
import { simplify } from '../../../plan/simplify.js';
import { converter } from '../../../values/functions/registry.js';
import { PRECEDES } from '../../../values/functions/reporting.js';
import type { Value, ValueType } from '../../../values/value.js';
import { isNumeric } from '../../../values/value.js';
import { XSD } from '../../../values/vocabulary.js';
import { truthOf } from '../comparisons.js';
import type { Operand } from './held.js';
import { decline, named, Unsupported } from './held.js';
import { bare, constantOf } from './literals.js';
import { promoted } from './numbers.js';
import { identical, textKeyOf } from './order.js';
import { cases, present } from './phrases.js';
import { filled, unfilled } from './templates.js';
import { isBound, termCall } from './term-calls.js';
import { chosen, factsOfAll, packed } from './terms.js';
import { typedCall } from './typed-calls.js';

/** Flink's time for planning grows with the square of the calls, and is minutes beyond this. */
const MOST_CALLS = 2000;
/** Some forms repeat their operands, which may be long constants. */
const LONGEST_TEXT = 2_000_000;

function converted(operand: Operand, type: ValueType): Operand {
  if (operand.type === type) return operand;
  if (operand.value !== undefined) return constantOf(type, converter(operand.type, type)?.(operand.value) ?? null);
  if (type === 'term') return packed(operand);
  const isWider = isNumeric(operand.type) && (type === 'double' || (type === 'decimal' && operand.type === 'integer'));
  return isWider ? promoted(operand, type) : decline(`on a ${operand.type} in place of a ${type}`);
}

function among(subject: Operand, values: ReadonlySet<Value>): Operand {
  const wanted = [...values].filter((value) => value !== null).map((value) => constantOf(subject.type, value));
  if (wanted.length === 0) return truthOf(cases([present(subject), 'FALSE']));
  if (subject.type !== 'double') return truthOf(`(${subject.text} IN (${wanted.map(bare).join(', ')}))`);
  return truthOf(`(${wanted.map((each) => identical(subject, each).text).join(' OR ')})`);
}

function specialForm({ name, type }: Call, args: readonly Operand[]): Operand {
  const [first, ...others] = args;
  switch (name) {
    case 'bound': {
      const tests = first.type === 'term' ? isBound(first) : present(first);
      return tests.length > 0 ? truthOf(`(${[...new Set(tests)].join(' AND ')})`) : constantOf(type, true);
    }
    case 'sameTerm':
      return first.type === others[0].type ? identical(first, others[0]) : identical(packed(first), packed(others[0]));
    case 'if': {
      const tests = [first.text, `NOT ${first.text}`];
      return chosen(
        others.map((branch, i) => [[tests[i]], converted(branch, type)]),
        type,
      );
    }
    case 'coalesce': {
      const given = args.filter(({ value }) => value !== null).map((arg) => converted(arg, type));
      if (given.length <= 1) return given[0] ?? constantOf(type, null);
      return { text: `COALESCE(${given.map(({ text }) => text).join(', ')})`, type, ...factsOfAll(given) };
    }
    default:
      return packed(first);
  }
}

function called(expr: Call, args: readonly Operand[], test: boolean): Operand {
  const { name, type } = expr;
  if (isSpecialForm(expr)) return specialForm(expr, args);
  if (name === PRECEDES) return truthOf(`(${args.map((arg) => textKeyOf(packed(arg))).join(' < ')})`);
  return converted(typedCall(name, args, test) ?? termCall(name, args, type, test), type);
}

/** Its value, if the constants among its arguments settle that. */
function folded(expr: Expr, args: readonly Operand[]): Operand | undefined {
  const isStrict = expr.kind !== 'call' || !isSpecialForm(expr) || expr.name === 'sameTerm';
  if (isStrict && args.some(({ value }) => value === null)) return constantOf(expr.type, null);
  if (args.some(({ value }) => value === undefined)) return undefined;
  const result = simplify(
    { ...expr, args: args.map(({ type, value = null }) => constant(type, value)) } as Expr,
    new Set(),
  );
  return result.kind === 'constant' ? converted(constantOf(result.type, result.value), expr.type) : undefined;
}

/** What a user calls it, and the word for it in a query's text. */
function namesOf(expr: Expr): [name: string, word?: string] {
  if (expr.kind !== 'call') return [expr.kind === 'member' ? 'IN' : 'a template'];
  const word = expr.name.replace(/^sql:/, '');
  if (word.includes(':')) return [word.startsWith(XSD) ? `xsd:${word.slice(XSD.length)}` : `<${word}>`, word];
  return word === 'ebv' ? ['a condition'] : [/^\w/.test(word) ? word.toUpperCase() : `the operator ${word}`, word];
}

function written(expr: Expr, args: readonly Operand[], test: boolean): Operand {
  switch (expr.kind) {
    case 'call':
      return called(expr, args, test);
    case 'fill':
      return filled(
        expr.template,
        args.map((arg, i) => converted(arg, expr.template.types[i])),
      );
    case 'unfill':
      return unfilled(expr.template, expr.index, packed(args[0]));
    case 'member':
      return among(args[0], expr.values);
    default:
      return decline();
  }
}

export function nodeOf(expr: Expr, args: readonly Operand[], test: boolean): Operand {
  const [name, word] = namesOf(expr);
  const result = named(name, word, () => folded(expr, args) ?? written(expr, args, test));
  const isLarge = result.text.length > LONGEST_TEXT || result.text.replace(/'[^']*'|[^'(]+/g, '').length > MOST_CALLS;
  if (!isLarge) return result;
  const hint = expr.type === 'decimal' ? 'Exact division takes long SQL. Cast its operands to doubles.' : undefined;
  throw new Unsupported(`${name} in so large an expression`, word, hint);
}
