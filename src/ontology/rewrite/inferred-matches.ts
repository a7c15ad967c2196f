// Lets a triple pattern match what inference axioms conclude. A clause is put in as a view over its body, which
// unfolds to joins on columns like any other pattern. Where clauses are recursive, or too many, a fixpoint is.

import { distinct, filter, join, keep, project, union } from '../../plan/build.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, constantTerm, exprKey, member } from '../../plan/expr.js';
import { pattern } from '../../plan/patterns.js';
import type { Pattern, Plan, Slot, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { threadsOf } from '../../plan/scope.js';
import { connected } from '../../values/collections.js';
import type { Term } from '../../values/term.js';
import { kindOf } from '../../values/term.js';
import { THING } from '../axiom.js';
import type { Clause, Conclusion } from '../clauses.js';
import { namedBy, relationOf } from '../clauses.js';
import { entailment } from '../entailment.js';
import { isHelper } from '../helper-terms.js';
import type { RewriteContext } from './context.js';
import { LiveClauses } from './live-clauses.js';

/** How many triple patterns the views for one may come to. */
const MOST_IN_VIEWS = 32;

const MOST_READ_APART = 16;

const PLACES = ['subject', 'predicate', 'object'] as const;

/** The way down from a pattern of the query to one in a clause's body. */
interface Descent {
  readonly goals: readonly TriplePattern[];
  readonly clauses: readonly Clause[];
  /** A closure just above does this one's work. */
  readonly repeated?: Clause;
}

class Inferrer {
  readonly #context: RewriteContext;
  readonly #scope: Scope;
  readonly #live: LiveClauses;
  readonly #threads: readonly ColumnRef[];
  #room = 0;

  constructor(context: RewriteContext, scope: Scope) {
    this.#context = context;
    this.#scope = scope;
    this.#live = new LiveClauses(context, scope);
    this.#threads = threadsOf(scope);
  }

  /** Undefined if no clause bears on it. */
  matches(goal: TriplePattern): Plan | undefined {
    if (this.#live.concluding(goal).length === 0) return undefined;
    this.#room = relationOf(goal) === undefined ? 0 : MOST_IN_VIEWS;
    const views = this.#views(goal, { goals: [], clauses: [] });
    return views ?? distinct(union([pattern([goal], this.#scope), this.#fixpoint(goal)]));
  }

  /** The solutions of `goal`, from rows in which `given` is a triple. */
  #matched(goal: TriplePattern, given: TriplePattern, rows: Plan): Plan {
    const outputs = new Map<string, Expr>();
    const conditions: Expr[] = [];
    for (const place of PLACES) {
      const slot = goal[place];
      const required = slot.kind === 'constant' ? slot : outputs.get(slot.name);
      if (required && exprKey(required) !== exprKey(given[place]))
        conditions.push(
          // Static data has each fact under each name already.
          slot.kind === 'constant' && this.#scope.windows.length > 0
            ? this.#context.equality.isAt(given, place, slot)
            : call('sameTerm', given[place], required),
        );
      if (!required && slot.kind === 'column') outputs.set(slot.name, given[place]);
    }
    const named = Array.from(outputs, ([name, expr]) => ({ name, expr }));
    return project(filter(rows, ...conditions), [...named, ...keep(this.#threads)]);
  }

  /** Undefined if it takes a fixpoint. */
  #views(goal: TriplePattern, descent: Descent): Plan | undefined {
    if (--this.#room < 0) return undefined;
    const conclusions = this.#live.concluding(goal).filter(({ clause }) => clause !== descent.repeated);
    // The closure of a transitive property has all else that gives the property among its edges.
    const whole = conclusions.find(
      ({ clause: { repeated } }) => repeated?.length === 1 && relationOf(repeated[0]) === relationOf(goal),
    );
    const ways: Plan[] = whole ? [] : [pattern([goal], this.#scope)];
    for (const conclusion of whole ? [whole] : conclusions) {
      const way = this.#view(goal, conclusion, descent);
      if (!way) return undefined;
      ways.push(...way);
    }
    return ways.length === 1 && ways[0].kind === 'pattern' ? ways[0] : distinct(union(ways));
  }

  #view(goal: TriplePattern, { clause, head }: Conclusion, descent: Descent): Plan[] | undefined {
    const slots = new Map<string, Slot>();
    for (const place of PLACES) {
      const own = head[place];
      if (own.kind === 'column' && !slots.has(own.name)) slots.set(own.name, goal[place]);
    }
    const slotFor = (own: Slot): Slot => {
      if (own.kind === 'constant') return own;
      return slots.get(own.name) ?? (slots.set(own.name, this.#context.fresh()).get(own.name) as Slot);
    };
    const filled = ({ subject, predicate, object }: TriplePattern): TriplePattern => ({
      subject: slotFor(subject),
      predicate,
      object: slotFor(object),
    });
    const body = (clause.repeated ?? clause.body).map(filled);
    const goals = [...descent.goals, goal];
    // A proof that passes through a fact which it is to prove has a shorter one.
    const { hierarchy } = this.#context.reasoner;
    const isCircular = (given: TriplePattern): boolean => goals.some((wanted) => entailment(given, wanted, hierarchy));
    if (!clause.repeated && body.some(isCircular)) return [];
    if (descent.clauses.includes(clause)) return undefined;

    const below = {
      goals: clause.repeated ? [] : goals,
      clauses: [...descent.clauses, clause],
      repeated: clause.repeated && clause,
    };
    const parts: Plan[] = [];
    for (const [i, triple] of body.entries()) {
      const part = clause.repeated && i === 0 ? this.#closure(triple, below) : this.#views(triple, below);
      if (!part) return undefined;
      parts.push(part);
    }
    const given = filled(head);
    return [this.#matched(goal, given, filter(join(parts), call('!', call('isliteral', given.subject))))];
  }

  #closure(goal: TriplePattern, descent: Descent): Plan | undefined {
    const [from, to] = [this.#context.fresh(), this.#context.fresh()];
    const step = { subject: from, predicate: goal.predicate, object: to };
    const input = this.#views(step, descent);
    return input && this.#matched(goal, step, { kind: 'closure', input, from, to, partition: this.#threads });
  }

  /** Patterns that differ only in their objects are read as one, where they are many. */
  #reading(triples: readonly TriplePattern[]): [TriplePattern, Plan][] {
    const isPlain = ({ subject, object }: TriplePattern): boolean => {
      const term = constantTerm(object) ?? THING;
      return (
        subject.kind === 'column' && term !== THING && kindOf(term) === 'iri' && !this.#context.equality.names.has(term)
      );
    };
    return connected(triples, (triple) => (isPlain(triple) ? [exprKey(triple.predicate)] : [])).flatMap(
      (alike): [TriplePattern, Plan][] => {
        if (alike.length <= MOST_READ_APART) return alike.map((triple) => [triple, pattern([triple], this.#scope)]);
        const open = { ...alike[0], object: this.#context.fresh() };
        const objects = alike.map(({ object }) => constantTerm(object) as Term);
        return [[open, filter(pattern([open], this.#scope), member(open.object, objects))]];
      },
    );
  }

  #fixpoint(goal: TriplePattern): Plan {
    const heads = new Map<Clause, Set<TriplePattern>>();
    const read = new Map<string, TriplePattern>();
    const want = (triple: TriplePattern): void => {
      for (const { clause, head } of this.#live.concluding(triple))
        heads.set(clause, (heads.get(clause) ?? new Set()).add(head));
    };
    want(goal);
    for (const [{ body }] of heads) {
      for (const triple of body) {
        const key = JSON.stringify(PLACES.map((place) => constantTerm(triple[place])));
        if (read.has(key)) continue;
        read.set(key, triple);
        want(triple);
      }
    }

    const [subject, predicate, object] = PLACES.map(() => this.#context.fresh());
    const any = { subject, predicate, object };
    const inputs = this.#reading([...read.values()]).map(([triple, rows]) => this.#matched(any, triple, rows));
    const rules = Array.from(heads, ([{ body }, own]) => ({ body, heads: [...own] }));
    const all: Plan = {
      kind: 'fixpoint',
      input: union(inputs),
      triple: [subject, predicate, object],
      partition: this.#threads,
      rules,
    };
    if (relationOf(goal) !== undefined) return this.#matched(goal, any, all);
    const names = rules.flatMap((rule) => [...rule.body, ...rule.heads]).map((triple) => namedBy(triple) as Term);
    const unlisted = names.filter((term) => isHelper(term) || (term === THING && constantTerm(goal.object) !== THING));
    return this.#matched(
      goal,
      any,
      filter(all, ...[predicate, object].map((term) => call('!', member(term, unlisted)))),
    );
  }
}

export function withInferredMatches(named: Pattern, context: RewriteContext): Plan {
  const inferrer = new Inferrer(context, named.scope);
  const inferred = named.triples.map((triple) => inferrer.matches(triple));
  const plain = named.triples.filter((_, i) => !inferred[i]);
  if (plain.length === named.triples.length) return named;
  return join([
    ...(plain.length > 0 ? [{ ...named, triples: plain }] : []),
    ...inferred.filter((plan) => plan !== undefined),
  ]);
}
