// Matches a triple pattern in the present state of a stream, together with the static data.

import { evaluate } from '../../engine/dataflow.js';
import type { Tables } from '../../engine/program.js';
import type { SaturatedMappings } from '../../mapping/saturate.js';
import { asSet } from '../../mapping/unfold/as-set.js';
import type { Branch } from '../../mapping/unfold/branch.js';
import { derivationsOf } from '../../mapping/unfold/triple.js';
import { unfold } from '../../mapping/unfold/unfold.js';
import type { Reasoner } from '../../ontology/reasoner.js';
import { RewriteContext } from '../../ontology/rewrite/context.js';
import { LiveClauses } from '../../ontology/rewrite/live-clauses.js';
import { rewrite } from '../../ontology/rewrite/rewrite.js';
import { readsResident } from '../../plan/analyses/resident.js';
import { isStatic } from '../../plan/analyses/streams.js';
import { project, union } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import { variable } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import { optimise } from '../../plan/optimise.js';
import { pattern } from '../../plan/patterns.js';
import type { Plan, TriplePattern } from '../../plan/plan.js';
import { renameColumns, renameExpr } from '../../plan/rename.js';
import type { Scope } from '../../plan/scope.js';
import { mapInputs } from '../../plan/walk.js';
import { NOW_WINDOW } from '../../plan/window.js';
import type { Tick } from '../../values/time.js';

export interface StaticData {
  readonly tables: Tables;
  readonly tick: Tick;
}

/** With no stream, the static data alone. */
function scopeOf(streams: readonly string[], data = true): Scope {
  return { windows: streams.map((stream) => ({ stream, window: NOW_WINDOW })), data };
}

export class Present {
  readonly #reasoner: Reasoner;
  readonly #mappings: SaturatedMappings;
  readonly #data: StaticData;
  readonly #names: Names;

  constructor(reasoner: Reasoner, mappings: SaturatedMappings, data: StaticData, names: Names) {
    this.#reasoner = reasoner;
    this.#mappings = mappings;
    this.#data = data;
    this.#names = names;
  }

  /** By the ontology, with or without the stream's help. There is one branch, or none if nothing can match. */
  matches(triple: TriplePattern, stream?: string): Branch[] {
    const plan = pattern([triple], scopeOf(stream === undefined ? [] : [stream]));
    const { equality } = this.#mappings;
    return this.#unfolded(rewrite(plan, [...namesOf(plan)], this.#reasoner, this.#isMapped, equality).plan);
  }

  /** In the stream's own triples. */
  stated(triple: TriplePattern, stream: string): Branch[] {
    return this.#unfolded(pattern([triple], scopeOf([stream], false)));
  }

  /** Whether the triples of these streams or of the static data can match, with no join. */
  isStated(triple: TriplePattern, streams: readonly string[]): boolean {
    return this.#unfolded(pattern([triple], scopeOf(streams))).length > 0;
  }

  /** One row with no columns whenever the stream has a state. */
  states(stream: string): Branch[] {
    const states = pattern([], { ...scopeOf([stream], false), state: variable('?.state') });
    return asSet(this.#unfolded(project(states, [])), this.#names);
  }

  /** Whether each of the patterns can have a match, if these streams are read together. */
  mayMatch(triples: readonly TriplePattern[], streams: readonly string[]): boolean {
    const context = new RewriteContext(this.#reasoner, this.#isMapped, this.#mappings.equality);
    const live = new LiveClauses(context, scopeOf(streams));
    return triples.every((triple) => live.mayMatch(triple));
  }

  readonly #isMapped = (triple: TriplePattern, scope: Scope): boolean =>
    derivationsOf(triple, scope, this.#mappings, new Names()).length > 0;

  #unfolded(query: Plan): Branch[] {
    const { plan, outputs } = unfold(query, [...namesOf(query)], { mappings: this.#mappings, graphs: [] });
    if (this.#isVoid(plan)) return [];
    const rename = this.#names.renaming();
    const terms = new Map(outputs.map(({ name, expr }) => [name, renameExpr(expr, rename)]));
    return [{ plan: renameColumns(this.#withoutVoids(plan), rename), terms }];
  }

  /** A template over a table's column could give any class, and mostly does not. */
  #isVoid(plan: Plan): boolean {
    const { tables, tick } = this.#data;
    return isStatic(plan) && !readsResident(plan) && evaluate(optimise(plan), tables, tick).size === 0;
  }

  #withoutVoids(plan: Plan): Plan {
    if (isStatic(plan) || plan.kind === 'lasting') return plan;
    if (plan.kind !== 'union') return mapInputs(plan, (input) => this.#withoutVoids(input));
    return union(plan.inputs.filter((input) => !this.#isVoid(input)).map((input) => this.#withoutVoids(input)));
  }
}
