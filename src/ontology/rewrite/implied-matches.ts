// Lets the hidden variables of a basic graph pattern match implied individuals.
//
// Any match is some tree witnesses that share no triple pattern, and named matches of the other patterns. Witnesses
// that do not overlap are chosen apart, so the plan is a join of small unions, and not a union of all combinations.

import { distinct, extend, filter, join, narrow, union } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import { columnsIn, FALSE, namesIn, termConstant, TRUE, variable } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import { pattern, slotsOf } from '../../plan/patterns.js';
import type { Pattern, Plan, Slot, TimedTriple, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { threadsOf } from '../../plan/scope.js';
import { connected, groupBy, reachedFrom } from '../../values/collections.js';
import type { Term } from '../../values/term.js';
import { typed } from '../clauses.js';
import { SAME_AS } from '../equality.js';
import type { Implied } from '../implied.js';
import { Budget } from './budget.js';
import type { RewriteContext } from './context.js';
import { LiveClauses } from './live-clauses.js';
import type { TreeWitness } from './tree-witnesses.js';
import { shapeOf, WitnessSearch } from './tree-witnesses.js';
import type { Use } from './uses.js';

/** A way to match some triple patterns at once. */
interface Option {
  readonly triples: readonly TriplePattern[];
  readonly plan: Plan;
}

function variablesIn(triples: readonly TriplePattern[]): string[] {
  return namesIn(...triples.flatMap(slotsOf));
}

/** Those at or below which one of these is. */
function ancestorsOf(implied: readonly Implied[]): Implied[] {
  return [...reachedFrom(implied, ({ parents }) => parents)];
}

/** The members of a class, with each other root of a witness bound to a name of the same individual. */
function rootedAt(members: Pattern, others: readonly Slot[], live: LiveClauses): Plan {
  const [{ subject }] = members.triples;
  const copied = (slots: readonly Slot[]): Plan => {
    const copies = extend(
      members,
      columnsIn(...slots).map(({ name }) => ({ name, expr: subject })),
    );
    return slots.some(({ kind }) => kind === 'constant') ? filter(copies, FALSE) : copies;
  };
  const aliases = others.map((object) => ({ subject, predicate: termConstant(SAME_AS), object }));
  if (!members.scope.data || !aliases.some((alias) => live.mayMatch(alias))) return copied(others);
  return join(
    aliases.map((alias) => union([copied([alias.object]), join([members, pattern([alias], members.scope)])])),
  );
}

/** Where witnesses of one shape hold: of the members of the classes that imply them. */
function optionOf(
  witnesses: readonly TreeWitness[],
  scope: Scope,
  live: LiveClauses,
  context: RewriteContext,
): Option[] {
  const { hierarchy } = context.reasoner;
  const [{ triples, roots, bindings }] = witnesses;
  const root = roots.find(({ kind }) => kind === 'constant') ?? roots.at(0) ?? context.fresh();
  const others = roots.filter((slot) => slot !== root);
  const names = [...bindings.keys()];

  const byRow = groupBy(witnesses, ({ bindings: own }) => JSON.stringify(names.map((name) => own.get(name))));
  const rowsOf = new Map<Term, Term[][]>();
  for (const [row, alike] of byRow) {
    const tops = alike.map(({ top }) => top);
    const parent = hierarchy.anyOf((roots.length > 0 ? tops : ancestorsOf(tops)).map(({ axiom }) => axiom.sub));
    if (live.mayMatch(typed(root, parent)))
      rowsOf.set(parent, [...(rowsOf.get(parent) ?? []), JSON.parse(row) as Term[]]);
  }
  const plans = [...rowsOf].map(([parent, rows]) => {
    // What is implied of a thing is implied at the time of the fact that it follows from.
    const [time, ...times] = triples.flatMap((triple: TimedTriple) => triple.time ?? []);
    const membership: TimedTriple = { ...typed(root, parent), time };
    const members = rootedAt(pattern([membership], scope), others, live);
    const copies = times.map(({ name }) => ({ name, expr: time }));
    return join([extend(members, copies), { kind: 'values', columns: names.map(variable), rows }]);
  });
  return plans.length === 0 ? [] : [{ triples, plan: union(plans) }];
}

class Cover {
  readonly #scope: Scope;
  readonly #budget: Budget;

  constructor(scope: Scope, budget: Budget) {
    this.#budget = budget;
    this.#scope = scope;
  }

  /** Plans whose join matches the triples in any way, and binds at least the `needed` of their variables. */
  of(triples: readonly TriplePattern[], all: readonly Option[], needed: ReadonlySet<string>): Plan[] {
    const options = all.filter((option) => option.triples.every((triple) => triples.includes(triple)));
    const around = (triple: TriplePattern): Option[] => options.filter((option) => option.triples.includes(triple));
    const plain = triples.filter((triple) => around(triple).length === 0);
    this.#budget.spend(plain.length);
    const parts = connected(
      triples.filter((triple) => !plain.includes(triple)),
      around,
    ).map((part) => {
      const shared = new Set([...needed, ...variablesIn(triples.filter((triple) => !part.includes(triple)))]);
      // The most central pattern leaves the smallest parts.
      const pivot = part.reduce((best, triple) => (around(triple).length > around(best).length ? triple : best));
      const named: Option = { triples: [pivot], plan: pattern([pivot], this.#scope) };
      const ways = [named, ...around(pivot)].map((way) => {
        this.#budget.spend(1);
        const rest = part.filter((triple) => !way.triples.includes(triple));
        return narrow(join([way.plan, ...this.of(rest, options, new Set([...shared, ...namesOf(way.plan)]))]), shared);
      });
      return distinct(union(ways));
    });
    return plain.length > 0 ? [pattern(plain, this.#scope), ...parts] : parts;
  }
}

export interface ImpliedMatches {
  readonly plan: Plan;
  /** It may go on from an implied individual to another thing. */
  readonly goesOnward: boolean;
}

export function withImpliedMatches(named: Pattern, use: Use, context: RewriteContext): ImpliedMatches {
  const { triples, scope } = named;
  const { hierarchy, implied } = context.reasoner;
  const visible = new Set([...use.variables, ...threadsOf(scope).map(({ name }) => name)]);
  const hidden = variablesIn(triples).filter((name) => !visible.has(name));
  const search = new WitnessSearch(triples, hidden, implied, hierarchy, new Budget(context.within, 'steps of search'));
  const { goesOnward } = search;

  const shapes = groupBy(search.witnesses(), (witness) => shapeOf(witness, triples));
  const live = new LiveClauses(context, scope);
  const options = [...shapes.values()].flatMap((alike) => optionOf(alike, scope, live, context));
  if (options.length === 0) return { plan: named, goesOnward };

  const cover = new Cover(scope, new Budget(context.within, 'triple patterns'));
  const answers = narrow(join(cover.of(triples, options, visible)), visible);
  if (use.isSet) return { plan: answers, goesOnward };
  const written = hidden.filter(isVisible);
  const isFiner = use.isCounted && written.length > 0 && written.length < hidden.length;
  const rows = isFiner
    ? withImpliedMatches(named, { variables: new Set([...visible, ...written]), isSet: false }, context).plan
    : named;
  // An answer comes once for each of its named matches, or under COUNT(*) its rows in SELECT *; or once if it has none.
  return { plan: { kind: 'optional', inputs: [distinct(answers), rows], condition: TRUE }, goesOnward };
}
