// Functions on strings. Flink counts code points, as we do.

import type { Operand } from './held.js';
import { decline } from './held.js';
import { bare, constantOf, quoted } from './literals.js';
import { onIntegers } from './numbers.js';
import { escaped } from './patterns.js';
import type { Writer, Writers } from './phrases.js';
import { asText, cases, cast, failure, joined, matches, otherwise, present, replaced } from './phrases.js';

/** No text is as long, and two of these add up to an INT. */
const FAR = 1e9;
/** As in `sql-strings.ts`. */
const LONGEST_PADDED = 1_000_000;

/** What may have got another case since the Unicode that Java knows. */
const NEW_LETTER = String.raw`[\p{Cn}&&[^\x{1F000}-\x{10FFFF}]]|[\x{19B}\x{264}]`;
/** Java has rules of its own for where a word ends, and so for which sigma is final. */
const BESIDE_SIGMA = String.raw`[^A-Za-z\x{391}-\x{3CE}\x{386}\x{388}-\x{390} ,;!?()/]`;
const ODD_SIGMA = String.raw`${BESIDE_SIGMA}\x{3A3}|\x{3A3}${BESIDE_SIGMA}`;

/** As an INT, which is what Flink's functions take. */
function clamped({ text, value }: Operand, least: number): string {
  if (value !== undefined) return String(Math.min(Math.max(Number(value), least), FAR));
  return cast(`LEAST(GREATEST(${text}, ${least}), ${FAR})`, 'INT');
}

function count(text: string): Operand {
  return { text: cast(text, 'BIGINT'), type: 'integer', bits: 31 };
}

/** Flink's grammar takes no brackets before IN. */
function position(text: Operand, part: Operand): string {
  return `POSITION(${part.text.startsWith('(') ? asText(part.text) : bare(part)} IN ${text.text})`;
}

function recased(name: string, unsure: string): Writer {
  return ([{ text }], type) =>
    cases(
      [matches(text, unsure), failure('Java may change the case of this text in another way', text, type)],
      otherwise(`${name}(${text})`),
    );
}

function substring([text, start, length]: readonly Operand[]): string {
  const from = clamped(start, 1);
  if (!length) return `SUBSTRING(${text.text}, ${from})`;
  if (start.value !== undefined && length.value !== undefined) {
    const end = BigInt(start.value as number) + BigInt(length.value as number);
    return `SUBSTRING(${text.text}, ${from}, ${Math.min(Math.max(Number(end) - Number(from), 0), FAR)})`;
  }
  return `SUBSTRING(${text.text}, ${from}, GREATEST(${clamped(onIntegers('+', start, length), 1)} - ${from}, 0))`;
}

/** All but letters, digits and `-._~` are escaped. Flink's function is for forms, which differ in three characters. */
export function encodedForUri(text: string): string {
  return `REPLACE(REPLACE(REPLACE(URL_ENCODE(${text}), '+', '%20'), '*', '%2A'), '%7E', '~')`;
}

/** A negative count leaves out that many at the other end. */
function end(name: 'LEFT' | 'RIGHT'): Writer {
  return ([{ text }, size]) => {
    const kept = clamped(size, -FAR);
    const [some, most] = [`${name}(${text}, ${kept})`, `${name}(${text}, CHAR_LENGTH(${text}) + ${kept})`];
    return size.value === undefined
      ? cases([`${size.text} >= 0`, some], otherwise(most))
      : Number(kept) < 0
        ? most
        : some;
  };
}

function trimmed(pattern: (characters: string) => string): Writer {
  return ([text, { value }]) => {
    if (typeof value !== 'string') return decline('of characters that are not constant');
    return value === '' ? text : replaced(text.text, pattern(`[${escaped(value)}]+`));
  };
}

/** Flink's own padding counts UTF-16 units. */
function padded(join: (text: string, padding: string) => string): Writer {
  return ([{ text }, length, filler]) => {
    const size = clamped(length, 0);
    const missing = `${size} - CHAR_LENGTH(${text})`;
    const padding = `LEFT(REPEAT(${filler.text}, ${missing}), ${missing})`;
    return cases([`${length.text} <= ${LONGEST_PADDED}`, join(`LEFT(${text}, ${size})`, padding)]);
  };
}

function hashed(name: string): Writer {
  return ([{ text }]) => asText(`${name}(${text})`);
}

export const STRINGS: Writers = {
  strlen: ([a]) => count(`CHAR_LENGTH(${a.text})`),
  substr: substring,
  ucase: recased('UPPER', NEW_LETTER),
  lcase: recased('LOWER', `${NEW_LETTER}|${ODD_SIGMA}`),
  strstarts: ([a, b]) => `STARTSWITH(${bare(a)}, ${bare(b)})`,
  strends: ([a, b]) => `ENDSWITH(${bare(a)}, ${bare(b)})`,
  contains: ([a, b]) => `(${position(a, b)} > 0)`,
  strbefore: ([a, b]) => `LEFT(${a.text}, ${position(a, b)} - 1)`,
  strafter: ([a, b]) =>
    cases(
      [`${position(a, b)} = 0`, "''"],
      otherwise(`SUBSTRING(${a.text}, ${position(a, b)} + CHAR_LENGTH(${b.text}))`),
    ),
  concat: (args) => joined(...args.map(bare)),
  encode_for_uri: ([a]) => encodedForUri(a.text),
  langmatches: ([tag, { value }]) => {
    if (typeof value !== 'string' || /[^ -~]/.test(value)) return decline('with a range that is not constant');
    // The Kelvin sign's lower case is ASCII.
    const range = escaped(value.toLowerCase()).replaceAll('k', '[k\\x{212A}]');
    return value === '*' ? `(${tag.text} <> '')` : matches(tag.text, `(?i)^${range}(?:-|\\z)`);
  },
  md5: hashed('MD5'),
  sha1: hashed('SHA1'),
  sha256: hashed('SHA256'),
  sha384: hashed('SHA384'),
  sha512: hashed('SHA512'),
  'sql:left': end('LEFT'),
  'sql:right': end('RIGHT'),
  'sql:ltrim': trimmed((run) => `\\A${run}`),
  'sql:rtrim': trimmed((run) => `${run}\\z`),
  'sql:lpad': padded((text, padding) => joined(padding, text)),
  'sql:rpad': padded((text, padding) => joined(text, padding)),
  'sql:replace': ([text, from, to]) =>
    cases(
      [[`${from.text} = ''`, ...present(to)], text.text],
      otherwise(`REPLACE(${text.text}, ${from.text}, ${to.text})`),
    ),
  'sql:reverse': ([a]) => `REVERSE(${a.text})`,
  'sql:position': ([a, b]) => count(position(a, b)),
  'sql:translate': ([text, from, to]) =>
    cases([present(from, to), `TRANSLATE(${text.text}, ${from.text}, ${to.text})`]),
  'sql:split_part': ([text, { value: separator }, { value: place }], type) => {
    if (place === 0) return constantOf(type, null);
    if (typeof separator !== 'string' || separator === '' || typeof place !== 'number' || place < 0) {
      return decline('with a separator or a place that is not constant, or counts from the end');
    }
    return cases([
      present(text),
      `COALESCE(SPLIT_INDEX(${text.text}, ${quoted(separator)}, ${Math.min(place, FAR) - 1}), '')`,
    ]);
  },
  'sql:repeat': ([{ text }, times]) => {
    // The limit counts UTF-16 units.
    const units = cast(`CHAR_LENGTH(${replaced(text, '[\\x{10000}-\\x{10FFFF}]', '..')})`, 'BIGINT');
    return cases([`${units} * ${clamped(times, 0)} <= ${LONGEST_PADDED}`, `REPEAT(${text}, ${clamped(times, 0)})`]);
  },
};
