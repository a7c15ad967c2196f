// Lowers triples: a basic graph pattern with its property paths, and a CONSTRUCT template.

import type * as Tree from 'sparqljs';
import { join, union } from '../../plan/build.js';
import type { ColumnRef, Constant } from '../../plan/expr.js';
import { termConstant, variable } from '../../plan/expr.js';
import type { Plan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { blank } from '../../values/term.js';
import type { Context } from './context.js';
import type { Syntax } from './syntax.js';

type Slot = ColumnRef | Constant;
type Path = Tree.Triple['predicate'];

const UNSUPPORTED_PATHS = new Map([
  ['*', 'a path of any length (*)'],
  ['+', 'a path of one or more steps (+)'],
  ['?', 'an optional path (?)'],
  ['!', 'a negated property set (!)'],
]);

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

/** The plans whose join matches the triples: one pattern, and a union for each alternative path. */
export function lowerTriples(triples: readonly Tree.Triple[], scope: Scope, context: Context): Plan[] {
  const { syntax } = context;
  const slot = slotMaker(syntax, (node) => {
    const label = syntax.labelOf(node);
    if (label !== undefined && context.labels.has(label)) {
      const message = `the blank node ${label} is already used in another basic graph pattern`;
      throw syntax.fault(node, 'invalid', message, 'Use a variable to join the two.');
    }
    if (label !== undefined) context.labels.add(label);
    return context.blank();
  });

  type Link = readonly [subject: Slot, path: Path, object: Slot];
  const lower = (links: readonly Link[]): Plan[] => {
    const plain: TriplePattern[] = [];
    const unions: Plan[] = [];
    const add = ([subject, path, object]: Link): void => {
      if ('termType' in path) {
        plain.push({ subject, predicate: slot(path), object });
      } else if (path.pathType === '^') {
        add([object, path.items[0], subject]);
      } else if (path.pathType === '/') {
        const stops = [subject, ...path.items.slice(1).map(() => context.blank()), object];
        path.items.forEach((step, i) => add([stops[i], step, stops[i + 1]]));
      } else if (path.pathType === '|') {
        unions.push(union(path.items.map((option) => join(lower([[subject, option, object]])))));
      } else {
        throw syntax.fault(path, 'unsupported', `${UNSUPPORTED_PATHS.get(path.pathType)} is not supported`);
      }
    };
    links.forEach(add);
    return plain.length === 0 ? unions : [{ kind: 'pattern', triples: plain, scope }, ...unions];
  };
  return lower(triples.map(({ subject, predicate, object }) => [slot(subject), predicate, slot(object)]));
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
