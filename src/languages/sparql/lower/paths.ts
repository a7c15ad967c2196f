// Lowers the links of a basic graph pattern, which may be property paths.

import type * as Tree from 'sparqljs';
import { distinct, filter, join, keep, project, union, UNIT } from '../../../plan/build.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, columnsIn, constantTerm, or, termConstant, TRUE, variable } from '../../../plan/expr.js';
import type { Plan, Slot, TimedTriple, TriplePattern } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { threadsOf } from '../../../plan/scope.js';
import type { Term } from '../../../values/term.js';
import type { Context } from './context.js';
import { timeVariable, withInterval } from './intervals.js';
import type { Correlation, Place } from './place.js';
import { bindingsOf, domainOf, restrict } from './place.js';

type Path = Tree.Triple['predicate'];
type Link = readonly [subject: Slot, path: Path, object: Slot];

function isSame(a: Slot, b: Slot): boolean {
  return a.kind === 'column' && b.kind === 'column' && a.name === b.name;
}

class Paths {
  readonly #scope: Scope;
  readonly #outer: Correlation | undefined;
  readonly #threads: readonly ColumnRef[];
  readonly #isTimed: boolean;
  readonly #context: Context;

  constructor({ scope, outer, isTimed }: Place, context: Context) {
    this.#scope = scope;
    this.#outer = outer;
    this.#threads = threadsOf(scope);
    this.#isTimed = isTimed === true && scope.windows.length > 0 && !scope.state;
    this.#context = context;
  }

  /** The plans whose join matches the links. `around` are triples that those will be joined with. */
  lower(links: readonly Link[], around: readonly TriplePattern[] = []): Plan[] {
    const { syntax } = this.#context;
    const plain: TriplePattern[] = [];
    const others: (readonly [Slot, Tree.PropertyPath, Slot])[] = [];
    const add = ([subject, path, object]: Link): void => {
      if ('termType' in path) {
        const predicate =
          path.termType === 'Variable' ? variable(syntax.nameOf(path)) : termConstant(syntax.termOf(path));
        plain.push({ subject, predicate, object });
      } else if (path.pathType === '^') {
        add([object, path.items[0], subject]);
      } else if (path.pathType === '/') {
        const stops = [subject, ...path.items.slice(1).map(() => this.#context.blank()), object];
        path.items.forEach((step, i) => add([stops[i], step, stops[i + 1]]));
      } else {
        others.push([subject, path, object]);
      }
    };
    links.forEach(add);

    const known = [...plain, ...around];
    const plans = others.map(([subject, path, object]) => {
      if (path.pathType === '!') return this.#negated(subject, path, object);
      if (path.pathType !== '|') return this.#repeated(subject, path, object, known);
      return union(path.items.map((option) => join(this.lower([[subject, option, object]], known))));
    });
    return plain.length === 0 ? plans : [this.#pattern(...plain.map((triple) => this.#timed(triple))), ...plans];
  }

  #timed(triple: TriplePattern): TimedTriple {
    return this.#isTimed ? { ...triple, time: timeVariable(this.#context) } : triple;
  }

  /** The steps of a repeated path, and the variables that keep paths apart. One with a time lies in one state. */
  #edges(from: ColumnRef, path: Path, to: ColumnRef): [Plan, ColumnRef[]] {
    const steps = join(this.lower([[from, path, to]]));
    const timed = withInterval(steps, this.#context);
    if (!timed) return [project(steps, keep([from, to, ...this.#threads])), [...this.#threads]];
    const { plan, start, end } = timed;
    const time = timeVariable(this.#context);
    const isMomentary = call('coalesce', call('sameTerm', start, end), TRUE);
    const outputs = [...keep([from, to, ...this.#threads]), { name: time.name, expr: end }];
    return [project(filter(plan, isMomentary), outputs), [...this.#threads, time]];
  }

  #pattern(...triples: TriplePattern[]): Plan {
    return { kind: 'pattern', triples, scope: this.#scope };
  }

  #negated(subject: Slot, path: Tree.PropertyPath, object: Slot): Plan {
    const { syntax } = this.#context;
    // The grammar gives one member bare, none as an empty list, and lets a list end with a bar.
    const set = path.items[0] as Path | [];
    const members = Array.isArray(set) ? set : 'pathType' in set && set.pathType === '|' ? set.items : [set];
    if ((members as unknown[]).includes(undefined)) {
      throw syntax.fault(path, 'syntax', "a property must follow each '|'");
    }
    const forward = members.filter((member) => 'termType' in member);
    const backward = members.flatMap((member) => ('pathType' in member ? (member.items as Path[]) : []));

    const allBut = (from: Slot, excluded: readonly Path[], to: Slot): Plan => {
      const predicate = this.#context.helper('property');
      const terms = excluded.map((property) => termConstant(syntax.termOf(property as Tree.IriTerm)));
      const tests = terms.map((term) => call('!', call('sameTerm', predicate, term)));
      const triple = this.#timed({ subject: from, predicate, object: to });
      const kept = [...columnsIn(from, to), ...this.#threads, ...(triple.time ? [triple.time] : [])];
      // A pair counts once, however many properties link it.
      return distinct(project(filter(this.#pattern(triple), ...tests), keep(kept)));
    };
    return union([
      ...(forward.length > 0 || backward.length === 0 ? [allBut(subject, forward, object)] : []),
      ...(backward.length > 0 ? [allBut(object, backward, subject)] : []),
    ]);
  }

  /** `+`, `*` or `?`: a set of pairs, whose columns are then matched with the ends. */
  #repeated(subject: Slot, path: Tree.PropertyPath, object: Slot, known: readonly TriplePattern[]): Plan {
    const from = this.#context.helper('from');
    const to = this.#context.helper('to');
    const threads = this.#threads;
    const [edges, partition] = this.#edges(from, path.items[0], to);
    const steps: Plan = path.pathType === '?' ? edges : { kind: 'closure', input: edges, from, to, partition };

    const [starts, stops] = [this.#namesOf(subject), this.#namesOf(object)];
    const isAmong = (end: ColumnRef, names: readonly Term[]): Expr[] =>
      names.length === 0 ? [] : [or(names.map((name) => call('sameTerm', end, termConstant(name))))];
    const conditions = [
      ...isAmong(from, starts),
      ...isAmong(to, stops),
      ...(isSame(subject, object) ? [call('sameTerm', from, to)] : []),
    ];
    const ends = columnsIn(subject, object).map((end) => ({ name: end.name, expr: isSame(end, subject) ? from : to }));
    const matched = (pairs: Plan, kept: readonly ColumnRef[] = partition): Plan =>
      project(filter(pairs, ...conditions), [...ends, ...keep(kept)]);
    if (path.pathType === '+') return starts.length > 1 || stops.length > 1 ? distinct(matched(steps)) : matched(steps);

    const standing = (plan: Plan, node: Slot, kept = threads): Plan => {
      const pair = [from, to].map(({ name }) => ({ name, expr: node }));
      return matched(project(plan, [...pair, ...keep(kept)]), kept);
    };
    const pairs = [...this.#nodes(subject, object, known).map(([plan, node]) => standing(plan, node)), matched(steps)];
    const outer = restrict(this.#outer, new Set(ends.map(({ name }) => name)));
    if (!outer) return distinct(union(pairs));

    // An end that EXISTS substitutes is as good as a constant, for the outer solutions that bind it.
    const substituted = [...outer.threads.keys()].map((name) => {
      const values = filter(join([bindingsOf(outer), this.#domain()]), call('bound', variable(name)));
      return standing(values, variable(name), [...threads, ...outer.threads.values()]);
    });
    return distinct(join([bindingsOf(outer), union([...pairs, ...substituted])]));
  }

  /** None for a variable. Static data has each fact under each name, so there one name is enough. */
  #namesOf(end: Slot): readonly Term[] {
    const term = constantTerm(end);
    if (term === undefined) return [];
    return (this.#scope.windows.length > 0 ? this.#context.dataset.catalog?.namesOf?.(term) : undefined) ?? [term];
  }

  #domain(): Plan {
    return this.#threads.length > 0 ? domainOf(this.#scope) : UNIT;
  }

  /** Where a path of no steps can be: plans, each with the slot that holds such a node. */
  #nodes(subject: Slot, object: Slot, known: readonly TriplePattern[]): [Plan, Slot][] {
    const ends = [subject, object];
    const fixed = ends.find(({ kind }) => kind === 'constant');
    if (fixed) return [[this.#domain(), fixed]];

    // A node that another triple does not give to that end would be lost in the join with it.
    for (const triple of known) {
      const end = ends.find((each) => isSame(each, triple.subject) || isSame(each, triple.object));
      if (end) return [[this.#pattern(triple), end]];
    }
    return (['subject', 'object'] as const).map((position) => {
      const context = this.#context;
      const any = { subject: context.helper(), predicate: context.helper(), object: context.helper() };
      return [this.#pattern(any), any[position]];
    });
  }
}

/** The plans whose join matches the links: one pattern for the plain triples, and a plan for each other path. */
export function lowerLinks(links: readonly Link[], place: Place, context: Context): Plan[] {
  return new Paths(place, context).lower(links);
}
