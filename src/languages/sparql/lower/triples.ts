// Lowers triples: a basic graph pattern, and a CONSTRUCT template.

import type * as Tree from 'sparqljs';
import { termConstant, variable } from '../../../plan/expr.js';
import type { Plan, Slot, TriplePattern } from '../../../plan/plan.js';
import { blank } from '../../../values/term.js';
import type { Syntax } from '../syntax/syntax.js';
import type { Context } from './context.js';
import { lowerLinks } from './paths.js';
import type { Place } from './place.js';

/** Gives the slot for each term. `fresh` makes the one for a blank node, when that is first seen. */
function slotMaker(syntax: Syntax, fresh: (node: Tree.BlankTerm) => Slot): (term: Tree.Term) => Slot {
  const blanks = new Map<string, Slot>();
  return (term) => {
    if (term.termType === 'Variable') return variable(syntax.nameOf(term));
    if (term.termType !== 'BlankNode') return termConstant(syntax.termOf(term as Tree.IriTerm | Tree.LiteralTerm));
    const key = syntax.labelOf(term) ?? term.value;
    const slot = blanks.get(key) ?? fresh(term);
    blanks.set(key, slot);
    return slot;
  };
}

function warnOfEmptyDefault(first: Tree.Triple, { scope }: Place, { syntax, dataset, warnings }: Context): void {
  if (scope.windows.length > 0 || scope.graphs?.length !== 0 || scope.graphs !== dataset.defaultGraphs) return;
  const message = 'the default graph is empty, since the query has FROM NAMED and no FROM';
  const hint = 'Leave FROM NAMED out. GRAPH then reads any named graph, and other patterns the tables and static data.';
  warnings.add(syntax.tokenOf(first.subject), message, hint);
}

/** The plans whose join matches the triples. */
export function lowerTriples(triples: readonly Tree.Triple[], place: Place, context: Context): Plan[] {
  const { syntax, labels } = context;
  const slot = slotMaker(syntax, (node) => {
    const label = syntax.labelOf(node);
    if (label !== undefined && (labels.get(label) ?? node) !== node) {
      const message = `the blank node ${label} is already used in another basic graph pattern`;
      throw syntax.fault(node, 'invalid', message, 'Use a variable to join the two.');
    }
    if (label !== undefined) labels.set(label, node);
    return context.blank();
  });
  warnOfEmptyDefault(triples[0], place, context);
  for (const window of place.scope.windows) context.windowsRead.add(window);
  return lowerLinks(
    triples.map(({ subject, predicate, object }) => [slot(subject), predicate, slot(object)]),
    place,
    context,
  );
}

export function lowerTemplate(
  triples: readonly Tree.Triple[],
  bound: ReadonlySet<string>,
  context: Context,
): TriplePattern[] {
  const { syntax } = context;
  let blanks = 0;
  const make = slotMaker(syntax, () => termConstant(blank(`b${++blanks}`)));
  const slot = (term: Tree.Term): Slot => {
    if (term.termType === 'Variable' && !bound.has(syntax.nameOf(term))) {
      context.warnUnbound(syntax.tokenOf(term), 'is in the template but never bound', bound);
    }
    return make(term);
  };
  return triples.map(({ subject, predicate, object }) => ({
    subject: slot(subject),
    predicate: slot(predicate as Tree.Term),
    object: slot(object),
  }));
}
