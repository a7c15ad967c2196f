// Mappings that are valid but seldom meant.

import type { Rule } from '../../mapping/rule.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import { namesIn } from '../../plan/expr.js';
import { knownHead } from '../../plan/same-term.js';
import { uniqueBy } from '../../values/collections.js';
import type { Diagnostic } from '../../values/errors.js';
import { kindOf } from '../../values/term.js';

/** A subject that repeats from row to row makes two equal readings one triple, and sums come out short. */
function ofRule({ body, subject, object, location }: Rule): Diagnostic[] {
  const [scan] = streamScans(body);
  const head = knownHead(object);
  if (!scan || object.kind === 'constant' || head === undefined || kindOf(head) !== 'literal') return [];
  const { name: stream, key = [], time = TIME_COLUMN.name } = scan.source;
  const inSubject = new Set(namesIn(subject));
  const used = new Set(scan.columns.filter(({ name }) => inSubject.has(name)).map(({ from }) => from));
  if (used.has(TIME_COLUMN.name)) used.add(time);
  const missing = [...new Set([...key, time])].filter((part) => !used.has(part));
  if (missing.length === 0) return [];
  const message =
    `rows of ${stream} that differ only in ${missing.join(' and ')} get the same subject, ` +
    'so equal readings merge into one triple and count once';
  const parts = missing.map((part) => `{${part}}`).join(' and ');
  const byState = missing.length === 1 && missing[0] === time ? ' AT and STARQL keep them apart by their states.' : '';
  const hint = `If each row is an observation of its own, add ${parts} to the subject's template.${byState}`;
  return [{ message, location, hint }];
}

export function mergedReadings(rules: readonly Rule[]): Diagnostic[] {
  const warnings = rules.flatMap(ofRule);
  return uniqueBy(warnings, (warning) => JSON.stringify(warning));
}
