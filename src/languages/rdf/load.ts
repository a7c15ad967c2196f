// Reads an RDF document in any syntax. The parsers that few projects need are loaded on demand.

import type { SourceText } from '../../values/errors.js';
import type { RdfDocument, RdfOptions } from './document.js';
import { readRdf, readRdfInPieces } from './document.js';
import { syntaxOf } from './syntax.js';

export async function loadRdf(source: SourceText, options: RdfOptions = {}): Promise<RdfDocument> {
  const syntax = options.syntax ?? syntaxOf(source);
  if (syntax === 'RDF/XML') return (await import('./rdf-xml.js')).readRdfXml(source, options);
  if (syntax === 'JSON-LD') return (await import('./json-ld.js')).readJsonLd(source, options);
  return options.pause ? readRdfInPieces(source, options) : readRdf(source, options);
}
