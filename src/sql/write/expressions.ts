// Writes an expression as SQL that has the same value for every row, and is null where ours is.

import type { Call, Expr } from '../../plan/expr.js';
import { argsOf, COMPARISONS, isCall, isNull, isSpecialForm, overloadOf } from '../../plan/expr.js';
import { converter } from '../../values/functions/registry.js';
import type { ValueType } from '../../values/value.js';
import { isNumeric } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';
import { among, compared, identical, mixed, truthOf, usable } from './comparisons.js';
import type { OwnDialect, Part } from './dialect.js';
import { PART_NAMES } from './dialect.js';
import type { Draft, Sql } from './draft.js';
import { COLUMN_BITS, refuse } from './draft.js';

/** A plan's columns, by name. */
export type Columns = ReadonlyMap<string, Sql>;

const ARITHMETIC = new Set(['+', '-', '*', '/']);
/** Some forms repeat their operands, so nesting them could take exponential room. */
const LONGEST_TEXT = 2_000_000;

export class ExpressionWriter {
  readonly #draft: Draft;
  readonly #columns: Columns;

  constructor(draft: Draft, columns: Columns) {
    this.#draft = draft;
    this.#columns = columns;
  }

  /** In a `test`, all that matters is whether it is true. */
  write(expr: Expr, test = false): Sql {
    const { own } = this.#draft;
    return own ? own.settled(this.#ownNode(own, expr, test)) : this.#node(expr, test);
  }

  #ownNode(own: OwnDialect, expr: Expr, test: boolean): Sql {
    // A planner may merge the alternatives of a test, so each must be exact.
    if (!('args' in expr) || isCall(expr, '&&') || isCall(expr, '||'))
      return this.#node(expr, test && !isCall(expr, '||'));
    return own.node(
      expr,
      argsOf(expr).map((arg) => this.#ownNode(own, arg, false)),
      test,
    );
  }

  #node(expr: Expr, test: boolean): Sql {
    switch (expr.kind) {
      case 'column':
        return this.#columns.get(expr.name) ?? refuse();
      case 'constant':
        return this.#draft.constant(expr.type, expr.value);
      case 'member': {
        const values = [...expr.values].filter((value) => value !== null);
        return among([this.write(expr.args[0])], [values], this.#draft);
      }
      case 'call': {
        const written = isSpecialForm(expr) ? this.#specialForm(expr, test) : this.#function(expr, test);
        return written.text.length > LONGEST_TEXT ? refuse() : written;
      }
      default:
        return refuse();
    }
  }

  #as(expr: Expr, type: ValueType): Sql {
    const draft = this.#draft;
    if (expr.type === type) return usable(this.write(expr));
    if (isNull(expr)) return draft.constant(type, null);
    if (!isNumeric(expr.type) || !isNumeric(type)) return refuse();
    if (expr.kind === 'constant') return draft.constant(type, converter(expr.type, type)?.(expr.value) ?? null);
    const { text, bits = COLUMN_BITS } = usable(this.write(expr));
    const { hasExactDecimals } = draft.dialect;
    if (type === 'decimal') return { text: hasExactDecimals ? this.#widened(text) : text, type };
    // Not every database rounds a longer number to the nearest double.
    const isNearest = hasExactDecimals || (expr.type === 'integer' && bits <= COLUMN_BITS);
    return isNearest ? { text: draft.dialect.toDouble(text), type } : refuse();
  }

  #widened(text: string): string {
    return `CAST(${text} AS ${this.#draft.dialect.wide.type})`;
  }

  #specialForm({ name, args, type }: Call, test: boolean): Sql {
    const draft = this.#draft;
    const branches = (exprs: readonly Expr[]): Sql[] =>
      mixed(
        exprs.map((expr) => (expr.type === type || isNull(expr) ? this.#as(expr, type) : refuse())),
        draft,
      );
    switch (name) {
      case '&&':
      case '||': {
        const parts = args.map((arg) => usable(this.write(arg, test)).text);
        return truthOf(`(${parts.join(name === '&&' ? ' AND ' : ' OR ')})`);
      }
      case 'bound':
        return truthOf(`(${usable(this.write(args[0])).text} IS NOT NULL)`);
      case 'sameTerm':
        return args[0].type === args[1].type ? identical(this.write(args[0]), this.write(args[1]), draft) : refuse();
      case 'if': {
        const condition = usable(this.write(args[0])).text;
        const [yes, no] = branches(args.slice(1));
        return { ...yes, text: `(CASE ${condition} WHEN TRUE THEN ${yes.text} WHEN FALSE THEN ${no.text} END)` };
      }
      case 'coalesce': {
        const parts = branches(args);
        return { ...parts[0], text: `COALESCE(${parts.map(({ text }) => text).join(', ')})` };
      }
      default:
        return refuse();
    }
  }

  #function(expr: Call, test: boolean): Sql {
    const { name, type } = expr;
    const draft = this.#draft;
    const { strings, micros } = draft.dialect;
    if (name === `${XSD}double` && isNumeric(expr.args[0].type)) return this.#as(expr.args[0], 'double');
    const { params, rest } = overloadOf(expr);
    const types = expr.args.map((_, i) => params[i] ?? rest);
    if (types.includes('term') || type === 'term') refuse();
    const args = expr.args.map((arg, i) => this.#as(arg, types[i]));
    const [a, b] = args;
    if (COMPARISONS.has(name)) return compared(name, a, b, test, draft);
    if (ARITHMETIC.has(name)) return this.#arithmetic(name, args, type);
    if (Object.hasOwn(PART_NAMES, name)) {
      const moment = !a.isPlain ? a.text : a.type === 'timestamp' && micros ? micros.toTimestamp(a.text) : refuse();
      return { text: draft.dialect.part(name as Part, moment), type, bits: 32 };
    }
    switch (name) {
      case '!':
        return truthOf(`(NOT ${a.text})`);
      case 'abs':
        return { ...a, value: undefined, text: `ABS(${type === 'integer' ? this.#widened(a.text) : a.text})` };
      case 'floor':
      case 'ceil':
        if (type === 'integer') return a;
        return type === 'double' ? { text: `${name.toUpperCase()}(${a.text})`, type } : refuse();
      case 'str':
        return a.type === 'string' ? a : refuse();
      case 'strlen':
        return { text: strings.length(a.text), type, bits: 32 };
      case 'concat':
        return args.length > 0 ? { text: strings.concat(args.map(({ text }) => text)), type } : refuse();
      case 'strstarts':
      case 'strends':
      case 'contains':
        return truthOf(strings[name](a.text, b.text));
      default:
        return refuse();
    }
  }

  #arithmetic(operator: string, args: readonly Sql[], type: ValueType): Sql {
    const { hasIeeeArithmetic, hasExactDecimals, wide } = this.#draft.dialect;
    if (args.length === 1 && operator === '+') return args[0];
    const [a, b] = args.length === 1 ? [this.#draft.constant(type, 0), args[0]] : args;
    if (type === 'double' && hasIeeeArithmetic) {
      // The database has a negative zero, which only a division can tell from ours.
      return { text: `(${a.text} ${operator} ${operator === '/' ? `(${b.text} + 0e0)` : b.text})`, type };
    }
    if (operator === '/') return refuse();
    if (type === 'decimal' && hasExactDecimals) return { text: `(${a.text} ${operator} ${b.text})`, type };
    if (type !== 'integer') return refuse();
    const [x, y] = [a.bits ?? COLUMN_BITS, b.bits ?? COLUMN_BITS];
    const bits = operator === '*' ? x + y : Math.max(x, y) + 1;
    return bits > wide.bits ? refuse() : { text: `(${this.#widened(a.text)} ${operator} ${b.text})`, type, bits };
  }
}
