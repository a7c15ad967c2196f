// Violations in static data as warnings, for those who do not listen to the stream.

import type { Answer } from '../../engine/answer.js';
import { difference } from '../../engine/output/difference.js';
import type { Diagnostic } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { literal, textOf } from '../../values/term.js';
import type { Knowledge } from '../basis.js';
import type { Field } from './stream.js';
import { FIELDS, hasViolations, VIOLATIONS } from './stream.js';
import type { Violations } from './violations.js';

const MOST_LISTED = 10;

function warningsAbout({ rows }: Answer, { ontology, catalog }: Knowledge): Diagnostic[] {
  const listed = Array.from({ length: Math.min(rows.size, MOST_LISTED) }, (_, row): Diagnostic => {
    const read = (field: Field): string => textOf((rows.vectors[FIELDS.indexOf(field)][row] ?? literal('')) as Term);
    const [axiom, file, line] = [read('axiom'), read('file'), Number(read('line'))];
    const statement = ontology.constraints
      .map((constraint) => constraint.statement)
      .find(({ text, location }) => text === axiom && location.file === file && location.line === line);
    return {
      message: `violation (${read('kind')}) in static data: ${read('facts')}`,
      location: statement?.location,
      hint: `It breaks ${axiom.replace(/ ?\.$/, '')}. Answers go on; correct the data or the axiom.`,
    };
  });
  if (rows.size <= MOST_LISTED) return listed;
  const hint = hasViolations(catalog) ? `The query ${VIOLATIONS} gives them all.` : undefined;
  return [...listed, { message: `static data has ${rows.size - MOST_LISTED} more violations`, hint }];
}

function skippedWarnings({ skipped }: Violations, before?: Violations): Diagnostic[] {
  const told = new Set([...(before?.skipped.keys() ?? [])].map(({ statement }) => statement?.text));
  const fresh = [...skipped].filter(([{ statement }]) => !told.has(statement?.text));
  return [...new Set(fresh.map(([, table]) => table))].map((table) => {
    const [first, ...others] = new Set(fresh.filter(([, name]) => name === table).map(([check]) => check.statement));
    const which = others.length === 0 ? 'this constraint is' : `this constraint and ${others.length} more are`;
    const message = `${which} not checked, since that would read all of table ${table} in its database`;
    return { message, location: first?.location, hint: 'To check it, set "load: always" on the table.' };
  });
}

/** About all that static data has, or those that it did not have `before`. It pauses often. */
export function* violationWarnings(
  violations: Violations,
  knowledge: Knowledge,
  before?: Violations,
): Generator<void, Diagnostic[]> {
  const warnings: Diagnostic[] = [];
  if (knowledge.ontology.constraints.length > 0 && !hasViolations(knowledge.catalog) && !before?.hasChecks) {
    warnings.push({
      message: `the project has its own ${VIOLATIONS}, so rows that break the ontology's constraints are not reported`,
      hint: 'Rename it to get the built-in stream.',
    });
  }
  try {
    yield* violations.checkStaticData();
    warnings.push(...skippedWarnings(violations, before));
    let found = violations.inStaticData;
    if (before && found.rows.size > 0) {
      yield* before.checkStaticData();
      found = difference(before.inStaticData, found).added;
    }
    return [...warnings, ...warningsAbout(found, knowledge)];
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    return [...warnings, { message: `static data is not checked for violations: ${error.message}`, hint: error.hint }];
  }
}
