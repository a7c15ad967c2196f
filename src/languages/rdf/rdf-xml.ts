// Reads RDF/XML. A triple's place is the end of the tag that completes it.

import type * as RDF from '@rdfjs/types';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import type { SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { limitOf, tooLarge } from '../../values/limits.js';
import { tooDeep } from '../../values/nesting.js';
import type { RdfDocument, RdfOptions } from './document.js';
import { DocumentBuilder } from './document.js';
import { ForeignTerms, NO_BASE } from './foreign-terms.js';
import type { Placed } from './turtle-parser.js';

/** The XML parser within. */
interface Sax {
  readonly line: number;
  readonly column: number;
  readonly position: number;
  write(text: string): Sax;
  close(): void;
  /** In place of the listener before. */
  on(event: 'opentag', listener: (tag: unknown) => void): void;
}

interface Tags {
  readonly activeTagStack: readonly unknown[];
  onTag(tag: unknown): void;
}

const NAMESPACE = /\sxmlns(?::([\w.-]+))?\s*=\s*["']([^"'&]*)["']/g;

function namespacesOf(text: string): Record<string, string> {
  const prefixes = Object.create(null) as Record<string, string>;
  for (const [, prefix = '', namespace] of text.matchAll(NAMESPACE)) prefixes[prefix] ??= namespace;
  return prefixes;
}

const ENTITY = /<!ENTITY\s+(\S+)\s+["']([^"']+)["']\s*>/g;
const REFERENCE = /&([^\s&;]+);/g;

/** The parser expands no entity within another, but one that is long and used often is enough to fill the memory. */
function checkEntities(source: SourceText): void {
  const lengths = new Map(Array.from(source.text.matchAll(ENTITY), ([, name, text]) => [name, text.length]));
  if (lengths.size === 0) return;
  let size = source.text.length;
  for (const { 1: name, index } of source.text.matchAll(REFERENCE)) {
    if ((size += lengths.get(name) ?? 0) <= limitOf(source, 'document')) continue;
    throw tooLarge(source, 'document', 'with its entities expanded, the document', locate(source, index));
  }
}

export function readRdfXml(source: SourceText, options: RdfOptions): RdfDocument {
  const builder = new DocumentBuilder(source, options);
  const { text } = builder.source;
  checkEntities(builder.source);
  const terms = new ForeignTerms(builder.blankPrefix);
  const parser = new RdfXmlParser({ baseIRI: options.base ?? NO_BASE, dataFactory: terms.factory });
  // As a stream, it would give triples too late to tell their line, and would not notice a text that is cut short.
  const sax = (parser as unknown as { saxParser: Sax }).saxParser;
  parser.push = (quad: RDF.Quad): boolean => {
    const at = { line: sax.line, start: Math.max(0, sax.column - 1) };
    const placed = (term: RDF.Term): Placed => ({ term: terms.term(term), at });
    builder.quad(placed(quad.subject), placed(quad.predicate), placed(quad.object), undefined);
    return true;
  };
  const inner = parser as unknown as Tags;
  sax.on('opentag', (tag) => {
    if (inner.activeTagStack.length >= limitOf(source, 'nesting'))
      throw tooDeep(source, undefined, 'elements are nested deeper than');
    inner.onTag(tag);
  });
  parser.on('error', (error: Error) => {
    throw error;
  });
  let offset: number | undefined;
  try {
    sax.write(text);
    offset = text.trimEnd().length;
    sax.close();
  } catch (error) {
    const location = locate(builder.source, offset ?? Math.max(0, sax.position - 1));
    if (error instanceof OntideError) throw new OntideError(error.code, error.message, location, error.hint);
    const reason = (error as Error).message.replace(/^\d+:\d+: |\.$/g, '').replaceAll(NO_BASE, '');
    throw new OntideError('syntax', `not valid RDF/XML: ${reason}`, location);
  }
  return builder.finish(namespacesOf(text), options.base);
}
