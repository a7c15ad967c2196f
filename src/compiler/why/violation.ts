// Explains a violation by the facts that it lists. The plan that found it is Ontide's own, and would tell a user nothing.

import { readRdf } from '../../languages/rdf/document.js';
import type { Triple } from '../../languages/rdf/document.js';
import { termConstant } from '../../plan/expr.js';
import { OntideError } from '../../values/errors.js';
import { kindOf, textOf } from '../../values/term.js';
import type { Facts } from './facts.js';
import type { Probe, Solution } from './probe.js';
import type { Step } from './report.js';

/** A fact about a blank node or a class expression cannot be read back. */
function factsIn(text: string): Triple[] {
  try {
    const { triples } = readRdf({ name: 'facts.ttl', text });
    return triples.filter(({ subject, object }) => kindOf(subject) !== 'blank' && kindOf(object) !== 'blank');
  } catch (error) {
    if (error instanceof OntideError) return [];
    throw error;
  }
}

export async function violationSteps({ inquiry }: Probe, facts: Facts, violation: Solution): Promise<Step[]> {
  const [kind, text, file, line, stated] = ['kind', 'axiom', 'file', 'line', 'facts'].map((field) => {
    const term = violation.get(`?${field}`);
    return term ? textOf(term) : '';
  });
  const triples = factsIn(stated).map(({ subject, predicate, object }) => ({
    subject: termConstant(subject),
    predicate: termConstant(predicate),
    object: termConstant(object),
  }));
  const scope = { windows: inquiry.query.program.windows, data: true };
  const patterns = await facts.of({ kind: 'pattern', triples, scope }, new Map());
  const because = patterns.flatMap((step) => step.because ?? []);
  const axiom = text === '' ? undefined : { kind, text, file, line: Number(line) };
  return [{ kind: 'note', text: 'these facts must not hold together', axiom, because }];
}
