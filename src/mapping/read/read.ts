// Reads a project's mapping files into rules.

import { readRdf } from '../../languages/rdf/document.js';
import { Graph } from '../../languages/rdf/graph.js';
import type { Catalog } from '../../plan/catalog.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { readR2rml } from './r2rml.js';
import type { Rule } from '../rule.js';

const OBDA_SECTION = /^\uFEFF?\[(PrefixDeclaration|SourceDeclaration|MappingDeclaration)\]/m;

function readGraph(source: SourceText): Graph {
  const section = source.text.search(OBDA_SECTION);
  if (section >= 0) {
    const message = "Ontop's .obda format is not supported";
    throw new OntideError('unsupported', message, locate(source, section), 'Write the mapping in R2RML.');
  }
  return new Graph(readRdf(source));
}

export function readMappings(
  sources: readonly SourceText[],
  catalog: Catalog,
): { rules: Rule[]; warnings: Diagnostic[] } {
  return readR2rml(sources.map(readGraph), catalog);
}
