// The report on an ontology as `GET /ontology` gives it.

import type { Status } from '../../ontology/read/usage.js';
import type { Counts, OntologyReport } from '../../ontology/report.js';
import { total } from '../../ontology/report.js';
import type { Project } from '../../runtime/project/project.js';
import { remark } from '../messages.js';

function countsJson(counts: Counts): object {
  return { used: counts.used, partlyUsed: counts['partly used'], unused: counts.unused };
}

export function ontologySummary({ ontology }: Project, { counts, kinds, lacking }: OntologyReport): object {
  const withStatus = (wanted: Status): object[] =>
    lacking
      .filter(({ status }) => status === wanted)
      .map(({ statement: { kind, text, location }, leftOut, queries }) => {
        const { file, line, column } = location;
        return { kind, axiom: text, file, line, column, leftOut, queries };
      });
  return {
    axioms: total(counts),
    counts: countsJson(counts),
    kinds: kinds.map(({ kind, counts: ofKind, queries }) => ({ kind, ...countsJson(ofKind), queries })),
    partlyUsed: withStatus('partly used'),
    unused: withStatus('unused'),
    warnings: ontology.warnings.map(remark),
  };
}
