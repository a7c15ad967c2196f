// The facts of one class or role in the graph that is checked, with each individual under one of its names.

import type { Role } from '../../ontology/axiom.js';
import type { Equality } from '../../ontology/equality.js';
import { distinct, empty, isEmpty, project } from '../../plan/build.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, columnsIn, FALSE, termConstant, TRUE, variable } from '../../plan/expr.js';
import type { Plan, TriplePattern } from '../../plan/plan.js';
import { isOneOf } from '../../plan/same-term.js';
import type { Scope } from '../../plan/scope.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import type { CompiledQuery } from '../compiler.js';

/** Compiles a SELECT of these variables. */
type Select = (plan: Plan, variables: readonly ColumnRef[]) => CompiledQuery;

const [SUBJECT, OBJECT] = ['?subject', '?object'].map(variable);

export class Facts {
  readonly #scope: Scope;
  readonly #select: Select;
  /** For each of an individual's names but the first, that first. */
  readonly #aliases: ReadonlyMap<Term, Term>;
  readonly #known = new Map<string, Plan>();

  constructor(scope: Scope, select: Select, { classes }: Equality) {
    this.#scope = scope;
    this.#select = select;
    this.#aliases = new Map(classes.flatMap(([first, ...others]) => others.map((other) => [other, first])));
  }

  ofClass(term: Term, member: ColumnRef): Plan {
    const triple = { subject: SUBJECT, predicate: termConstant(RDF_TYPE), object: termConstant(term) };
    return this.#matches(`a ${term}`, triple, [member]);
  }

  ofRole({ property, inverse }: Role, holder: ColumnRef, value: ColumnRef): Plan {
    const triple = { subject: SUBJECT, predicate: termConstant(property), object: OBJECT };
    return this.#matches(property, triple, inverse ? [value, holder] : [holder, value]);
  }

  /** Plainly empty where no mapping or static fact can give one, which is so of most terms of a large ontology. */
  #matches(key: string, triple: TriplePattern, variables: readonly ColumnRef[]): Plan {
    const own = columnsIn(triple.subject, triple.object);
    let plan = this.#known.get(key);
    if (!plan) {
      const pattern: Plan = { kind: 'pattern', triples: [triple], scope: this.#scope };
      const unfolded = this.#select(pattern, own).program;
      const terms = unfolded.outputs.map(({ expr }) => expr);
      plan = isEmpty(unfolded.plan) ? empty(own) : this.#underOneName(pattern, own, terms);
      this.#known.set(key, plan);
    }
    const outputs = variables.map(({ name }, i) => ({ name, expr: own[i] }));
    return isEmpty(plan) ? empty(variables) : project(plan, outputs);
  }

  #underOneName(pattern: Plan, variables: readonly ColumnRef[], terms: readonly Expr[]): Plan {
    const aliases = this.#aliases;
    const names = new Set(aliases.keys());
    let plan = pattern;
    const outputs = variables.map((own, i) => {
      if (names.size === 0 || isOneOf(terms[i], names) === FALSE) return { name: own.name, expr: own };
      const chosen = variable(`${own.name}Name`);
      const table: Plan = { kind: 'values', columns: [own, chosen], rows: [...aliases] };
      plan = { kind: 'optional', inputs: [plan, table], condition: TRUE };
      return { name: own.name, expr: call('coalesce', chosen, own) };
    });
    return plan === pattern ? pattern : distinct(project(plan, outputs));
  }
}
