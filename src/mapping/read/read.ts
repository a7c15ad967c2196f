// Reads a project's mapping files, in R2RML, RML or Ontop's format, into triples maps.

import type { Diagnostic, SourceText } from '../../values/errors.js';
import { isObda, readObda } from './obda.js';
import { readR2rml } from './r2rml.js';
import type { TriplesMap } from './triples-map.js';

export function readMappings(sources: readonly SourceText[]): { maps: TriplesMap[]; warnings: Diagnostic[] } {
  const warnings: Diagnostic[] = [];
  const inRdf = sources.filter((source) => !isObda(source));
  return { maps: [...readR2rml(inRdf, warnings), ...sources.filter(isObda).flatMap(readObda)], warnings };
}
