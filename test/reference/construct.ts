// CONSTRUCT in two steps, since the stream operator works on the solutions between them.

import type { Construct, Select, Solution, Term, Triple } from './scenario.js';
import { isBlank, isIri, isLiteral } from './terms.js';

/** Solutions that fill the template alike count once, unless it has blank nodes. */
export function solutionsQuery({ template, where }: Construct): Select {
  const variables = new Set(template.flat().filter((part) => part.startsWith('?')));
  const columns = [...variables].map((variable) => ({ variable }));
  return { kind: 'select', distinct: !template.flat().some(isBlank), columns, where };
}

/** `event` tells this solution's blank nodes from all others. */
export function fillTemplate({ template }: Construct, solution: Solution, event: string): Triple[] {
  const fill = (part: Term): Term | undefined =>
    part.startsWith('?') ? solution[part] : isBlank(part) ? `${part}_${event}` : part;
  return template.flatMap((pattern): Triple[] => {
    const [subject, predicate, object] = pattern.map(fill);
    if (!subject || !predicate || !object || isLiteral(subject) || !isIri(predicate)) return [];
    return [[subject, predicate, object]];
  });
}

/** The set of the solutions' triples, each as a solution of three variables. */
export function constructed(form: Construct, solutions: readonly Solution[]): Solution[] {
  const triples = solutions.flatMap((solution, index) => fillTemplate(form, solution, String(index)));
  const distinct = new Map(triples.map((triple) => [triple.join(' '), triple]));
  return [...distinct.values()].map(([subject, predicate, object]) => ({
    '?subject': subject,
    '?predicate': predicate,
    '?object': object,
  }));
}
