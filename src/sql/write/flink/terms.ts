// Terms in Flink: how typed values are packed into them, and the forms in which they are taken out again.

import { multiplyDecimals } from '../../../values/decimal.js';
import { DURATION_KINDS, durationOf } from '../../../values/duration.js';
import { fromTerm, headFor, toTerm } from '../../../values/lexical.js';
import { momentOf } from '../../../values/moment.js';
import { INTEGER_RANGES } from '../../../values/numeric.js';
import type { Head, Term } from '../../../values/term.js';
import { datatypeHead, DOUBLE_HEAD, headOf, kindOf, languageOf, textOf, withHead } from '../../../values/term.js';
import { MICROS_PER_SECOND } from '../../../values/time.js';
import type { ValueType } from '../../../values/value.js';
import { COLUMN_TYPES, COMPOUND_TYPES, isCompound } from '../../../values/value.js';
import { XSD } from '../../../values/vocabulary.js';
import { COLUMN_BITS } from '../draft.js';
import type { Form, Held, Kind, Operand } from './held.js';
import { JAVA_DOUBLE_HEAD } from './held.js';
import { bare, constantOf, quoted } from './literals.js';
import { withOneZero } from './numbers.js';
import { asText, cases, cast, extracted, joined, matches, otherwise, present, replaced, stringOf } from './phrases.js';
import { parsed, spelled } from './spelling.js';
import { readDate, readDateTime, readDuration } from './times.js';

export const DURATION_HEAD = datatypeHead(`${XSD}dayTimeDuration`);
const HEAD = '^([@^][^ ]* |.)';

const RANGES = new Map([...INTEGER_RANGES].map(([name, range]) => [datatypeHead(XSD + name), range]));
const KINDS = new Map<Head, Kind>([
  ...['float', 'time', 'dateTimeStamp', ...DURATION_KINDS].map((name) => [datatypeHead(XSD + name), 'unsure'] as const),
  ...COMPOUND_TYPES.map((type) => [headFor(type), 'unsure'] as const),
  ...[...RANGES.keys()].map((head) => [head, 'integer'] as const),
  ...COLUMN_TYPES.flatMap((type) => (type === 'geometry' ? [] : [[headFor(type), type] as const])),
  [JAVA_DOUBLE_HEAD, 'double'],
  [DURATION_HEAD, 'duration'],
]);
/** Those that a term is tested for, if nothing is known of it. */
const USUAL_HEADS = [...KINDS.keys()].filter((head) => KINDS.get(head) !== 'unsure' && !RANGES.has(head));

function kindUnder(head: Head): Kind {
  const kind = kindOf(head);
  return kind !== 'literal' ? kind : languageOf(head) ? 'tagged' : (KINDS.get(head) ?? 'opaque');
}

export function mayHave({ heads }: Held, test: (kind: Kind) => boolean): boolean {
  return heads?.some((head) => test(kindUnder(head))) ?? true;
}

export function packed(operand: Operand): Operand {
  const { type, value } = operand;
  if (type === 'term') return operand;
  if (value !== undefined) return constantOf('term', value === null ? null : toTerm(type, value));
  const kind = type === 'geometry' ? 'opaque' : isCompound(type) ? 'unsure' : type;
  const parts = { head: headFor(type), text: spelled(operand) };
  const [head, text] =
    type === 'double' ? [JAVA_DOUBLE_HEAD, asText(withOneZero(operand))] : [parts.head, parts.text.text];
  return {
    text: joined(quoted(head), text),
    type: 'term',
    heads: [head],
    parts,
    forms: [{ when: [], kind, value: operand }],
  };
}

/** The term with this head and this text, which need not be well-formed. */
export function termOf(head: Head, text: Operand): Operand {
  if (text.value !== undefined)
    return constantOf('term', text.value === null ? null : withHead(head, text.value as string));
  const term = { text: joined(quoted(head), text.text), type: 'term', heads: [head], parts: { head, text } } as const;
  if (head !== DOUBLE_HEAD) return term;
  const double = parsed('double', text.text);
  const held = cases([`${spelled(double).text} = ${text.text}`, packed(double).text], otherwise(term.text));
  return { ...term, text: held, heads: [head, JAVA_DOUBLE_HEAD] };
}

function after(head: Head, { text }: Operand): string {
  return `SUBSTRING(${text}, ${Array.from(head).length + 1})`;
}

function startsWith({ text }: Operand, head: string): string {
  return `STARTSWITH(${text}, ${quoted(head)})`;
}

function javaDouble(term: Operand): Operand {
  return { text: cast(after(JAVA_DOUBLE_HEAD, term), 'DOUBLE'), type: 'double' };
}

/** The double of a term that is one in its canonical form. */
export function canonicalDouble(term: Operand): string {
  return cases([startsWith(term, JAVA_DOUBLE_HEAD), javaDouble(term).text]);
}

/** Its head, if all its values have the same. */
export function onlyHead({ parts, heads }: Operand): Head | undefined {
  const [head] = heads?.length === 1 ? heads : [];
  return parts?.head ?? (head === JAVA_DOUBLE_HEAD ? DOUBLE_HEAD : head);
}

/** An IRI's characters, a blank node's label or a literal's lexical form. */
export function textIn(term: Operand): Operand {
  const { text, value, parts, heads } = term;
  if (value !== undefined) return constantOf('string', value === null ? null : textOf(value as Term));
  if (parts) return parts.text;
  const others = heads?.filter((head) => head !== JAVA_DOUBLE_HEAD);
  const isAlike = others?.length && others.every((head) => head.length === others[0].length);
  const rest = isAlike ? after(others[0], term) : replaced(text, HEAD);
  if (heads && heads.length === others?.length) return stringOf(rest);
  return stringOf(cases([startsWith(term, JAVA_DOUBLE_HEAD), spelled(javaDouble(term)).text], otherwise(rest)));
}

function withinRange(integer: Operand, head: Head): Operand {
  const [least, greatest] = RANGES.get(head) ?? [-Infinity, Infinity];
  const tests = [
    least > -(2 ** 63) ? `${integer.text} >= ${least}` : [],
    greatest < 2 ** 62 ? `${integer.text} <= ${greatest}` : [],
  ];
  return { text: cases([tests.flat(), integer.text]), type: 'integer' };
}

/** The integer as a term of a derived type, or null if that has no such value. */
export function derivedInteger(head: Head, integer: Operand): Operand | undefined {
  return RANGES.has(head) ? termOf(head, spelled(withinRange(integer, head))) : undefined;
}

function read(head: Head, text: Operand, when: readonly string[]): Form {
  const kind = kindUnder(head);
  const form = { when, kind, isRead: true };
  switch (kind) {
    case 'integer':
      return { ...form, value: withinRange(parsed(kind, text.text), head) };
    case 'decimal':
    case 'double':
    case 'boolean':
      return { ...form, value: parsed(kind, text.text) };
    case 'timestamp':
      return { ...form, ...readDateTime(text.text) };
    case 'date':
      return { ...form, value: readDate(text.text) };
    case 'duration':
      return { ...form, value: readDuration(text.text) };
    default:
      return { when, kind, value: text, head: quoted(head) };
  }
}

function constantForm(term: Term): Form {
  const [head, text] = [headOf(term), textOf(term)];
  const { type, value } = fromTerm(term);
  const duration = durationOf(term);
  const micros = duration?.months === 0 ? multiplyDecimals(duration.seconds, MICROS_PER_SECOND) : undefined;
  if (Number.isSafeInteger(micros) && head === DURATION_HEAD) {
    return { when: [], kind: 'duration', value: constantOf('integer', micros as number) };
  }
  const offset = momentOf(term)?.offset;
  const zone = {
    text: quoted(/(?:Z|[+-]\d\d:\d\d)?$/.exec(text)?.[0] ?? ''),
    offset: `(${(offset ?? 0) * MICROS_PER_SECOND})`,
  };
  if (type !== kindUnder(head)) return read(head, constantOf('string', text), []);
  return {
    when: [],
    kind: kindUnder(head),
    value: constantOf(type, value),
    zone: type === 'timestamp' ? zone : undefined,
  };
}

/** No two of them hold at once. */
export function formsOf(operand: Operand): readonly Form[] {
  const term = packed(operand);
  const { text, value, forms, parts, heads } = term;
  if (forms) return forms;
  if (value !== undefined) return value === null ? [] : [constantForm(value as Term)];
  if (parts) return [read(parts.head, parts.text, present(parts.text))];
  const whole = (kind: Kind, when: string): Form => ({
    when: [when],
    kind,
    value: stringOf(replaced(text, HEAD)),
    head: extracted(text, HEAD),
  });
  const under = (head: Head): Form =>
    head === JAVA_DOUBLE_HEAD
      ? { when: [startsWith(term, head)], kind: 'double', value: javaDouble(term) }
      : read(head, stringOf(after(head, term)), [startsWith(term, head)]);
  const tagged = mayHave(term, (kind) => kind === 'tagged') ? [whole('tagged', startsWith(term, '@'))] : [];
  if (heads) return [...heads.filter((head) => !languageOf(head)).map(under), ...tagged];
  const among = (list: readonly Head[]): string => `${extracted(text, HEAD)} IN (${list.map(quoted).join(', ')})`;
  const long = [...KINDS.keys()].filter((head) => head.length > 1);
  return [
    ...(['<', '_', ...USUAL_HEADS] as Head[]).map(under),
    ...tagged,
    whole('unsure', among(long.filter((head) => !USUAL_HEADS.includes(head)))),
    whole('opaque', `${matches(text, '^\\^')} AND NOT ${among(long)}`),
  ];
}

/** What holds for a column that has the values of all these. */
export function factsOfAll(values: readonly Held[]): Omit<Held, 'text' | 'type'> {
  const given = values.filter(({ value }) => value !== null);
  switch (values[0].type) {
    case 'integer':
      return { bits: Math.max(0, ...given.map(({ bits = COLUMN_BITS }) => bits)) };
    case 'timestamp':
      return given.some(({ bits }) => bits) ? { bits: COLUMN_BITS } : {};
    case 'double':
      return { isNumber: given.every(({ isNumber }) => isNumber) };
    case 'term':
      return given.every(({ heads }) => heads) ? { heads: [...new Set(given.flatMap(({ heads = [] }) => heads))] } : {};
    default:
      return {};
  }
}

export type Choice = readonly [when: readonly string[], then: Operand];

/** The value of the one whose conditions hold, or else null. No two may hold at once. */
export function chosen(all: readonly Choice[], type: ValueType): Operand {
  const choices = all.filter(([, { value }]) => value !== null);
  if (choices.length === 0) return constantOf(type, null);
  const values = choices.map(([, then]) => (type === 'term' ? packed(then) : then));
  if (choices[0][0].length === 0) return values[0];
  const text = cases(...choices.map(([when], i) => [when, values[i].text] as const));
  const within = ([when, then]: Choice): Form[] =>
    formsOf(then).map((form) => ({ ...form, when: [...when, ...form.when] }));
  return { text, type, ...factsOfAll(values), forms: type === 'term' ? choices.flatMap(within) : undefined };
}

export function sameText(a: Operand, b: Operand): string {
  const isAlike = a.parts && b.parts && a.parts.head === b.parts.head && a.parts.head !== DOUBLE_HEAD;
  return isAlike ? `(${bare(textIn(a))} = ${bare(textIn(b))})` : `(${bare(a)} = ${bare(b)})`;
}
