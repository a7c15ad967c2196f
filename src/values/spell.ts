// Terms as Turtle writes them, for messages and explanations.

import type { Term } from './term.js';
import { datatypeOf, kindOf, languageOf, textOf } from './term.js';
import { XSD } from './vocabulary.js';

type Prefixes = Readonly<Record<string, string>>;

const LOCAL_NAME = /^(?:[\p{L}\d_](?:[\p{L}\d_.-]*[\p{L}\d_-])?)?$/u;
const NOT_IN_IRI = /[\p{Cc} <>"{}|^`\\]/gu;

/** The literals that Turtle writes without quotes. */
const BARE_FORMS = new Map([
  [`${XSD}integer`, /^[+-]?\d+$/],
  [`${XSD}decimal`, /^[+-]?\d*\.\d+$/],
  [`${XSD}double`, /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)[eE][+-]?\d+$/],
  [`${XSD}boolean`, /^(?:true|false)$/],
]);

function escapeChar(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

function spellIri(value: string, prefixes: Prefixes): string {
  let best: string | undefined;
  for (const [prefix, namespace] of Object.entries(prefixes)) {
    const local = value.slice(namespace.length);
    if (!value.startsWith(namespace) || !LOCAL_NAME.test(local)) continue;
    const name = `${prefix}:${local}`;
    if (best === undefined || name.length < best.length) best = name;
  }
  return best ?? `<${value.replace(NOT_IN_IRI, escapeChar)}>`;
}

/** A mapping may make a blank node of any text. Distinct texts get distinct labels that Turtle allows. */
export function blankLabel(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`) || '_';
}

/** An IRI takes the shortest name that the prefixes allow. */
export function spellTerm(term: Term, prefixes: Prefixes = {}): string {
  const text = textOf(term);
  const datatype = datatypeOf(term);
  if (datatype === undefined) return kindOf(term) === 'iri' ? spellIri(text, prefixes) : `_:${text}`;
  if (BARE_FORMS.get(datatype)?.test(text)) return text;
  const quoted = JSON.stringify(text);
  if (languageOf(term)) return `${quoted}@${languageOf(term)}`;
  return datatype === `${XSD}string` ? quoted : `${quoted}^^${spellIri(datatype, prefixes)}`;
}

/** A value must not break its line or steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) =>
    control === '\n' ? '\\n' : `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
