// RDF terms as people read them.

import type { Term } from '../../client/index.js';

export type { Term };
export type Binding = Readonly<Record<string, Term | undefined>>;
export type Prefixes = Readonly<Record<string, string>>;

export const XSD = 'http://www.w3.org/2001/XMLSchema#';

const NUMERIC = /^(?:double|float|decimal|long|short|byte|int|unsigned\w+|\w*[iI]nteger)$/;
const LOCAL_NAME = /^(?:[\p{L}\p{N}_%][\p{L}\p{N}_%.:-]*)?(?<!\.)$/u;

function xsdType({ datatype }: Term): string {
  return datatype?.startsWith(XSD) ? datatype.slice(XSD.length) : '';
}

export function isNumeric(term: Term): boolean {
  return NUMERIC.test(xsdType(term));
}

export function isTemporal(term: Term): boolean {
  return /^(?:date|time|\w*[dD]uration)/.test(xsdType(term));
}

/** The shortest way to write an IRI in a query that declares these prefixes. */
export function prefixedName(iri: string, prefixes: Prefixes): string {
  let best = `<${iri}>`;
  for (const [prefix, namespace] of Object.entries(prefixes)) {
    if (!iri.startsWith(namespace)) continue;
    const name = `${prefix}:${iri.slice(namespace.length)}`;
    if (name.length < best.length && LOCAL_NAME.test(iri.slice(namespace.length))) best = name;
  }
  return best;
}

/** A fraction is cut to seven digits, though never in its whole part. Other numbers keep every digit. */
function numberText(term: Term): string {
  const number = Number(term.value);
  if (!Number.isFinite(number) || !/[.e]/i.test(term.value) || Math.abs(number) >= 1e15) return term.value;
  return String(Math.abs(number) >= 1e5 ? Number(number.toFixed(2)) : Number(number.toPrecision(7)));
}

export function shortText(term: Term, prefixes: Prefixes): string {
  if (term.type === 'uri') return prefixedName(term.value, prefixes);
  if (term.type === 'bnode') return `_:${term.value}`;
  return isNumeric(term) ? numberText(term) : term.value;
}

/** A name for each list of terms, as in a legend. An IRI is cut to its end, if that tells them apart. */
export function captionsOf(lists: readonly (readonly (Term | undefined)[])[], prefixes: Prefixes): string[] {
  function captions(cut: boolean): string[] {
    function textOf(term: Term | undefined): string {
      const text = term ? shortText(term, prefixes) : '–';
      if (!cut || term?.type !== 'uri') return text;
      return text.replace(/^<.*[/#]([^/#]+)>$|^[^<:]+:(.+)$/, '$1$2').replace(/%[2-7][\dA-F]/g, decodeURIComponent);
    }
    return lists.map((terms) => terms.map(textOf).join(' '));
  }
  const [short, long] = [captions(true), captions(false)];
  return new Set(short).size === new Set(long).size ? short : long;
}

/** As Turtle writes it, with nothing left out. */
export function fullText(term: Term, prefixes: Prefixes = {}): string {
  if (term.type === 'uri') return `<${term.value}>`;
  if (term.type === 'bnode') return `_:${term.value}`;
  const text = JSON.stringify(term.value);
  if (term['xml:lang']) return `${text}@${term['xml:lang']}`;
  return term.datatype ? `${text}^^${prefixedName(term.datatype, { xsd: XSD, ...prefixes })}` : text;
}

/** A variable may be called `constructor`, which every object seems to have. */
export function termOf(row: Binding, name: string): Term | undefined {
  return Object.hasOwn(row, name) ? row[name] : undefined;
}

export function keyOf(row: Binding, columns: readonly string[]): string {
  return JSON.stringify(columns.map((name) => termOf(row, name)?.value));
}
