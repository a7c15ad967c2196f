// Aggregates in Flink SQL. Each is an expression over one or more of Flink's own.

import type { AggregateCall, AggregateFunction } from '../../../plan/plan.js';
import { COUNT_BITS } from '../draft.js';
import type { Held, Operand } from './held.js';
import { decline, named, settled } from './held.js';
import { doubleLiteral, quoted } from './literals.js';
import { isNoNaN } from './numbers.js';
import { hasOwnOrder, keyOf, textKeyOf } from './order.js';
import { asText, cases, joined, otherwise, present, replaced } from './phrases.js';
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

function extremeOf(name: 'MIN' | 'MAX', arg: Held): Operand {
  const { text, type } = arg;
  const result = (made: string): Operand => ({ ...arg, value: undefined, text: made });
  if (hasOwnOrder(arg)) return result(`${name}(${text})`);
  if (type !== 'double') {
    const best = `${name}(${joined(textKeyOf(arg), "' '", text)})`;
    return result(`SUBSTRING(${best}, POSITION(' ' IN ${best}) + 1)`);
  }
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
    default:
      return decline();
  }
}

/** To stand in the list of a SELECT with GROUP BY. */
export function aggregateOf(call: AggregateCall, args: readonly Held[]): Held {
  const word = WORDS[call.fn] ?? call.fn;
  return settled(named(`the aggregate ${word.toUpperCase()}`, word, () => written(call, args)));
}
