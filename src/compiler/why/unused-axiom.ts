// Finds an axiom that reasoning leaves out, and that the facts at hand might have made give a missing match.

import { THING } from '../../ontology/axiom.js';
import { linked, typed } from '../../ontology/clauses.js';
import type { Omission } from '../../ontology/read/expression.js';
import type { Usage } from '../../ontology/read/usage.js';
import { namesIn, variable } from '../../plan/expr.js';
import type { Pattern, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { Omissions } from '../warnings/incomplete.js';
import { nameOf, soughtBy } from '../warnings/unmatched.js';
import type { Demand } from './demand.js';
import { meeting } from './demand.js';
import type { Probe } from './probe.js';

const [MEMBER, VALUE] = ['member', 'value'].map((role) => variable(`?.${role}`));

/** Each costs a query. */
const MOST_TRIED = 50;

export async function unusedAxiomFor(
  probe: Probe,
  triple: TriplePattern,
  scope: Scope,
  demands: readonly Demand[],
): Promise<Usage | undefined> {
  const { compiler, query } = probe.inquiry;
  const { dependencies, hierarchy } = compiler.reasoner;
  const name = nameOf(triple);
  if (name === undefined) return undefined;
  const behind = dependencies.behind([name]);
  const below = soughtBy(triple)?.isClass ? hierarchy.belowClass(name).classes : undefined;

  const mayApply = async ({ premise, terms }: Omission): Promise<boolean> => {
    if (!premise) return true;
    const { classes, role, isDirect } = premise;
    const isOfSubject = isDirect && terms.some((term) => below?.has(term));
    const member = isOfSubject && !role ? triple.subject : MEMBER;
    const triples = [
      ...classes.filter((term) => term !== THING).map((term) => typed(member, term)),
      ...(role ? [linked(member, role, isOfSubject ? triple.subject : VALUE)] : []),
    ];
    const pattern: Pattern = { kind: 'pattern', triples, scope };
    const named = isOfSubject ? namesIn(triple.subject) : [];
    return triples.length === 0 || (await probe.first(meeting(pattern, demands), named)) !== undefined;
  };

  const reach = { vocabulary: behind === 'all' ? new Set([name]) : behind, goesOnward: query.goesOnward };
  for (const usage of new Omissions(compiler.usages).bearingOn(reach).slice(0, MOST_TRIED)) {
    for (const omission of usage.omissions) if (await mayApply(omission)) return { ...usage, omissions: [omission] };
  }
  return undefined;
}
