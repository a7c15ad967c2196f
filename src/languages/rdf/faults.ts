// Says in plain words why a text is not Turtle, TriG or N-Quads, and where.

import type { SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { didYouMean } from '../../values/suggest.js';
import { undefinedPrefix } from '../prefixes.js';
import type { Token } from './n3.js';

export const UNSUPPORTED_TOKENS: ReadonlyMap<string, string> = new Map([
  ['<<', 'reified triples (RDF 1.2)'],
  ['<<(', 'triple terms (RDF 1.2)'],
  ['{|', 'annotations of triples (RDF 1.2)'],
  ['~', 'reifiers (RDF 1.2)'],
  ['dircode', 'text directions (RDF 1.2)'],
]);

function offsetOf(text: string, line: number, start: number): number {
  const lineBreak = /\r\n?|\n/g;
  let offset = 0;
  for (let at = 1; at < line && lineBreak.test(text); at++) offset = lineBreak.lastIndex;
  return Math.min(offset + start, text.length);
}

function wordAt(text: string, offset: number): string {
  return /^\S{0,60}/.exec(text.slice(offset, offset + 60))?.[0] ?? '';
}

/** The lexer does not say where it stopped, but that is at the first thing after its last token. */
function unreadable(source: SourceText, previous: Token | undefined): OntideError {
  const { text } = source;
  const gap = /\s+|#[^\r\n]*/y;
  let offset = previous ? offsetOf(text, previous.endLine ?? previous.line, previous.end) : 0;
  for (gap.lastIndex = offset; gap.test(text);) offset = gap.lastIndex;

  const word = wordAt(text, offset);
  const fault = (message: string, hint?: string): OntideError =>
    new OntideError('syntax', message, locate(source, offset), hint);
  if (word === '') return fault('the file ends in the middle of a statement');
  if (/^["']/.test(word)) {
    const hint = 'A string over several lines needs three quotes, and a backslash is written \\\\.';
    return fault('this string is not closed, or has a bad escape', hint);
  }
  if (word.startsWith('<')) return fault('this IRI is not closed, or has a space or another character that IRIs lack');
  const names = 'A name needs a prefix, as in :name, an IRI needs < and >, and a string needs quotes.';
  return fault(`unexpected '${word}'`, didYouMean(word, ['@prefix', '@base', 'PREFIX', 'BASE']) ?? names);
}

const EXPECTATIONS: readonly (readonly [RegExp, string, string?])[] = [
  [/^Expected punctuation/, "'.', ';' or ','", "Is one of them, or a closing ']', missing before this?"],
  [/^Expected declaration to end/, "'.' after the declaration"],
  [/^Expected prefix/, "a prefix that ends in ':'"],
  [/^Expected (valid )?IRI/, 'an IRI between < and >'],
  [/^(Expected predicate|Disallowed blank node as predicate)/, 'a predicate'],
  [/^Unexpected literal/, 'an IRI', 'A literal can only be an object.'],
  [/^Unclosed graph/, "'}'"],
  [/^Expected dot to follow quad/, "'.'"],
  [/^Expected entity/, 'an IRI, a blank node or a literal'],
];

/** A fault that the lexer finds has no `token`, and stands after `previous`. */
export function explainFailure(
  { message, token, previous }: { readonly message: string; readonly token?: Token; readonly previous?: Token },
  source: SourceText,
  prefixes: Readonly<Record<string, string>>,
): OntideError {
  if (!token) return unreadable(source, previous);

  const offset = offsetOf(source.text, token.line, token.start);
  const location = locate(source, token.type === 'eof' ? source.text.trimEnd().length : offset);
  if (message.startsWith('Undefined prefix')) return undefinedPrefix(token.prefix, prefixes, location, 'turtle');
  if (/^(Detected|Invalid)/.test(message)) {
    const reason = message.replace(/^Detected | on line \d+\.$/g, '');
    return new OntideError('syntax', reason[0].toLowerCase() + reason.slice(1), location);
  }

  const written = wordAt(source.text, offset).slice(0, token.endLine ? undefined : token.end - token.start);
  const found = token.type === 'eof' ? 'the end of the file' : `'${written}'`;
  const [, expected, hint] = EXPECTATIONS.find(([pattern]) => pattern.test(message)) ?? [];
  const words = expected ? `expected ${expected} but found ${found}` : `did not expect ${found} here`;
  const directive = written.startsWith('@') ? didYouMean(written, ['@prefix', '@base']) : undefined;
  return new OntideError('syntax', words, location, directive ?? hint);
}
