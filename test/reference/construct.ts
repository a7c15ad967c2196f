// CONSTRUCT in two steps, since the stream operator works on the solutions between them.

import type { Construct, Select, Solution, Term } from './scenario.js';
import { isBlank, isIri, isLiteral } from './terms.js';

/** Solutions that fill the template alike count once, unless it has blank nodes. */
export function solutionsQuery({ template, where }: Construct): Select {
  const variables = new Set(template.flat().filter((part) => part.startsWith('?')));
  const columns = [...variables].map((variable) => ({ variable }));
  return { kind: 'select', distinct: !template.flat().some(isBlank), columns, where };
}

/** The set of the solutions' triples, each as a solution of three variables. */
export function fillTemplate({ template }: Construct, solutions: readonly Solution[]): Solution[] {
  const triples = new Map<string, Solution>();
  solutions.forEach((solution, index) => {
    const fill = (part: Term): Term | undefined =>
      part.startsWith('?') ? solution[part] : isBlank(part) ? `${part}_${index}` : part;
    for (const pattern of template) {
      const [subject, predicate, object] = pattern.map(fill);
      if (!subject || !predicate || !object || isLiteral(subject) || !isIri(predicate)) continue;
      triples.set(`${subject} ${predicate} ${object}`, {
        '?subject': subject,
        '?predicate': predicate,
        '?object': object,
      });
    }
  });
  return [...triples.values()];
}
