// Templates, filled and read backwards.

import { headFor } from '../../../values/lexical.js';
import type { Template } from '../../../values/template.js';
import { iriSafe, UNRESERVED } from '../../../values/template.js';
import { DOUBLE_HEAD } from '../../../values/term.js';
import type { ValueType } from '../../../values/value.js';
import type { Operand } from './held.js';
import { decline } from './held.js';
import { constantOf, quoted } from './literals.js';
import { escaped } from './patterns.js';
import { cases, cast, extracted, joined, matches, otherwise, replaced, stringOf } from './phrases.js';
import { parsed, spelled } from './spelling.js';
import { encodedForUri } from './strings.js';
import { canonicalDouble, packed, termOf, textIn } from './terms.js';
import { readDate, readDateTime } from './times.js';

/** In a text that is escaped throughout, each `%` of a character outside `UNRESERVED`, by the bytes that it starts with. */
const STAYS_ESCAPED = [
  '%(?=[0-7])',
  '%(?<=(?=%C2%[89]).{1,4})',
  '%(?<=(?=%EE|%EF%(?:[89]|A[0-3]|B7%[9A]|BF%B)).{1,7})',
  '%(?<=(?=%F4|%F3%(?:B|A0)|%F.%.F%BF%B[EF]).{1,10})',
].join('|');

/** Flink can only escape all that is not ASCII, so that is undone for the letters which an IRI keeps. */
function safeText(text: string): string {
  const safe = `URL_DECODE(${replaced(encodedForUri(text), STAYS_ESCAPED, '%25')})`;
  return cases([matches(text, '[^\\w.~-]'), safe], otherwise(text));
}

function pieceOf(arg: Operand, isEscaped: boolean): string {
  const { text, value } = arg.type === 'term' ? textIn(arg) : spelled(arg);
  if (typeof value === 'string') return quoted(isEscaped ? iriSafe(value) : value);
  if (!isEscaped || ['integer', 'decimal', 'boolean', 'date'].includes(arg.type)) return text;
  if (arg.type === 'timestamp') return `REPLACE(${text}, ':', '%3A')`;
  return arg.type === 'double' ? `REPLACE(${text}, '+', '%2B')` : safeText(text);
}

/** It makes the very term that its one argument stands for. */
function isPlain({ head, texts, types: [type, ...others], escaped: isEscaped }: Template): boolean {
  return others.length === 0 && !isEscaped && texts.join('') === '' && type !== 'term' && head === headFor(type);
}

export function filled(template: Template, args: readonly Operand[]): Operand {
  const { head, texts } = template;
  if (args.length === 0) return termOf(head, constantOf('string', texts[0]));
  if (isPlain(template)) return packed(args[0]);
  const pieces = args.flatMap((arg, i) => [pieceOf(arg, template.escaped), quoted(texts[i + 1])]);
  const term = termOf(head, stringOf(joined(quoted(texts[0]), ...pieces)));
  return head === DOUBLE_HEAD ? term : { ...term, text: joined(quoted(head + texts[0]), ...pieces) };
}

/** What a value of each type can put in. */
const PIECES: Partial<Record<ValueType, string>> = {
  integer: String.raw`0|-?[1-9]\d*`,
  decimal: String.raw`[-\d.]+`,
  double: String.raw`[-+\d.eINFa%B]+`,
  boolean: 'true|false',
  timestamp: String.raw`[-\d:.TZ%A]+`,
  date: String.raw`[-\d]+`,
};

function valueOf(type: ValueType, text: string): Operand {
  switch (type) {
    case 'string':
      return stringOf(text);
    case 'integer':
      return { text: cast(text, 'BIGINT'), type };
    case 'decimal':
    case 'double':
    case 'boolean':
      return parsed(type, text);
    case 'timestamp':
      return readDateTime(text).value;
    case 'date':
      return readDate(text);
    default:
      return decline(`with a ${type} in it`);
  }
}

/** As `matchTemplate`. The template is injective, so a term can be cut into its pieces in only one way. */
export function unfilled(template: Template, index: number, term: Operand): Operand {
  const { head, texts, types, escaped: isEscaped } = template;
  if (head === DOUBLE_HEAD) {
    return isPlain(template) ? { text: canonicalDouble(term), type: 'double' } : decline('that makes doubles');
  }
  const anyText = isEscaped ? `[${UNRESERVED.replaceAll('\\u', '\\x')}%]*` : '(?s:.*)';
  const groups = types.map((type, i) => `(${PIECES[type] ?? anyText})${escaped(texts[i + 1])}`);
  const pattern = `^${escaped(head + texts[0])}${groups.join('')}\\z`;
  const args = types.map((type, i) => {
    const piece = extracted(term.text, pattern, i + 1);
    return valueOf(type, isEscaped && type !== 'integer' ? `URL_DECODE(${piece})` : piece);
  });
  if (types.every((type) => type === 'integer' || (type === 'string' && !isEscaped))) return args[index];
  return { text: cases([`${filled(template, args).text} = ${term.text}`, args[index].text]), type: types[index] };
}
