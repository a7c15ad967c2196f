// Tells the syntax of an RDF document from its name and its opening.

import type { SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import type { TurtleSyntax } from './n3.js';

export type Syntax = TurtleSyntax | 'RDF/XML' | 'JSON-LD';

const OPENING_LENGTH = 500;
const XML = /^<(\?xml\s|!DOCTYPE\s|!--\s|[\w:.-]+\s[^>]*xmlns|(\w+:)?RDF\s)/;
const JSON_LD = /^(\{\s*["}]|\[\s*\{|\[\s*\]\s*$)/;
const OWL_SYNTAXES: readonly (readonly [RegExp, string])[] = [
  [/^(Prefix|Ontology)\s*\(/, "OWL's functional syntax"],
  [/^(Prefix|Ontology):\s+\S+\s+<.*>\s*[\r\n]/, "OWL's Manchester syntax"],
];

function startOf({ text }: SourceText): number {
  return Math.max(0, text.search(/\S/));
}

export function unsupportedSyntax(source: SourceText, syntax: string): OntideError {
  const location = locate(source, startOf(source));
  return new OntideError('unsupported', `${syntax} is not supported`, location, 'Convert it to Turtle.');
}

/** Extensions such as .owl and .rdf are used for several syntaxes, so the opening counts for more than most names. */
export function syntaxOf(source: SourceText): Syntax {
  const { name, text } = source;
  if (/\.trig$/i.test(name)) return 'trig';
  if (/\.(nq|nquads)$/i.test(name)) return 'nquads';
  const start = startOf(source);
  const opening = text.slice(start, start + OPENING_LENGTH);
  if (XML.test(opening)) {
    const root = /<([A-Za-z][\w:.-]*)[\s/>]/.exec(text)?.[1];
    if (root === 'Ontology') throw unsupportedSyntax(source, 'OWL/XML');
    return 'RDF/XML';
  }
  if (JSON_LD.test(opening) || /\.jsonld$/i.test(name)) return 'JSON-LD';
  const other = OWL_SYNTAXES.find(([pattern]) => pattern.test(opening))?.[1];
  if (other) throw unsupportedSyntax(source, other);
  return 'turtle';
}
