// Aggregates in Flink SQL. Each is an expression over one or more of Flink's own.

import type { AggregateCall, AggregateFunction } from '../../../plan/plan.js';
import { COUNT_BITS } from '../draft.js';
import type { Held, Operand } from './held.js';
import { decline, named, settled, sqlTypeOf } from './held.js';
import { doubleLiteral, quoted } from './literals.js';
import { INFINITY, isNoNaN } from './numbers.js';
import { hasOwnOrder, keyOf, textKeyOf } from './order.js';
import { asText, cases, cast, joined, otherwise, present, replaced } from './phrases.js';
import { spelled } from './spelling.js';
import { sumOf } from './sums.js';
import { textIn } from './terms.js';

/** Where that is not the function's own name. */
const WORDS: Partial<Record<AggregateFunction, string>> = { groupConcat: 'GROUP_CONCAT', collect: 'ARRAY_AGG' };

function countOf(args: readonly Held[], distinct: boolean): string {
  if (args.length === 0) return distinct ? 'LEAST(COUNT(*), 1)' : 'COUNT(*)';
  if (args.length === 1) return distinct ? `COUNT(DISTINCT ${keyOf(args[0]).text})` : `COUNT(${args[0].text})`;
  if (!distinct) return `COUNT(${cases([present(...args), '1'])})`;
  const texts = args.map((arg) => asText(keyOf(arg).text));
  return `COUNT(DISTINCT ${joined(...texts.flatMap((text) => [asText(`CHAR_LENGTH(${text})`), "' '", text]))})`;
}

/** A text that sorts as the others do and then as the value, and that the value can be read from. */
function withKeys(value: Held, ...others: readonly Held[]): string {
  const keys = [...others, value].flatMap((each) => [textKeyOf(each), "' '"]);
  return joined(...keys, sqlTypeOf(value.type) === 'STRING' ? value.text : asText(value.text));
}

/** The value in a text from `withKeys`. */
function behindKeys(text: string, like: Held, keys = 1): Operand {
  const rest = replaced(text, `\\A(?:[^ ]* ){${keys}}`);
  return { ...like, value: undefined, text: cast(rest, sqlTypeOf(like.type)) };
}

function percentileOf(arg: Held, { fn, distinct, fraction, order }: AggregateCall): Operand {
  if (fraction === undefined) return decline('with several fractions');
  const item = withKeys(keyOf(arg));
  const size = `COUNT(${distinct ? 'DISTINCT ' : ''}${item})`;
  const items = `ARRAY_AGG(${distinct ? 'DISTINCT ' : ''}${item})`;
  // Nulls go last.
  const sorted = `ARRAY_SORT(${items}, ${order?.[0].descending ? 'FALSE' : 'TRUE'}, FALSE)`;
  const at = (place: string): Operand => behindKeys(`${sorted}[${cast(place, 'INT')}]`, arg);
  if (fn === 'percentileDisc') return at(`GREATEST(CEIL(${doubleLiteral(fraction)} * ${size}), 1e0)`);
  const position = `(${doubleLiteral(fraction)} * (${size} - 1))`;
  const weight = `(${position} - FLOOR(${position}))`;
  const [low, high] = [1, 2].map((step) => at(`FLOOR(${position}) + ${step}`).text);
  const between = cases(
    [`${weight} = 0e0`, low],
    [`ABS(${high} - ${low}) < ${INFINITY}`, `${low} + (${high} - ${low}) * ${weight}`],
    otherwise(`${low} * (1e0 - ${weight}) + ${high} * ${weight}`),
  );
  return { text: cases([`${size} > 0`, between]), type: 'double' };
}

function extremeOf(name: 'MIN' | 'MAX', arg: Held): Operand {
  const { text, type } = arg;
  const result = (made: string): Operand => ({ ...arg, value: undefined, text: made });
  if (hasOwnOrder(arg)) return result(`${name}(${text})`);
  if (type !== 'double') return behindKeys(`${name}(${withKeys(arg)})`, arg);
  // Our NaN is the greatest. Flink's wins only if it comes first.
  const number = cases([isNoNaN(text), text]);
  const isNaN = name === 'MAX' ? `COUNT(${text}) > COUNT(${number})` : `COUNT(${text}) > 0 AND COUNT(${number}) = 0`;
  return result(cases([isNaN, doubleLiteral(NaN)], otherwise(`${name}(${number})`)));
}

/** Each text is sorted behind its key. It is escaped meanwhile, so that spaces and commas can mark the parts. */
function concatenationOf(arg: Held, { distinct, separator = ' ' }: AggregateCall): string {
  const { text } = arg.type === 'term' ? textIn(arg) : spelled(arg);
  const items = `ARRAY_AGG(${distinct ? 'DISTINCT ' : ''}${joined(textKeyOf(arg), "' '", `URL_ENCODE(${text})`)})`;
  const list = replaced(`ARRAY_JOIN(ARRAY_SORT(${items}), ',')`, '(?<![^,])[^ ]* ');
  return `COALESCE(URL_DECODE(REPLACE(${list}, ',', URL_ENCODE(${quoted(separator)}))), '')`;
}

function written(call: AggregateCall, args: readonly Held[]): Operand {
  const { fn, type, distinct, sketch } = call;
  if (sketch) return decline('as an estimate');
  switch (fn) {
    case 'count':
      return { text: countOf(args, distinct), type, bits: COUNT_BITS };
    case 'sum':
      return sumOf(args[0], distinct);
    case 'min':
    case 'max':
      return extremeOf(fn === 'min' ? 'MIN' : 'MAX', args[0]);
    case 'groupConcat':
      return { text: concatenationOf(args[0], call), type };
    case 'first':
    case 'last':
      return behindKeys(`${fn === 'first' ? 'MIN' : 'MAX'}(${withKeys(args[0], args[1])})`, args[0], 2);
    case 'percentile':
    case 'percentileDisc':
      return percentileOf(args[0], call);
    default:
      return decline();
  }
}

/** To stand in the list of a SELECT with GROUP BY. */
export function aggregateOf(call: AggregateCall, args: readonly Held[]): Held {
  const word = WORDS[call.fn] ?? call.fn;
  return settled(named(`the aggregate ${word.toUpperCase()}`, word, () => written(call, args)));
}
