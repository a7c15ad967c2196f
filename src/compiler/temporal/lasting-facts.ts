// The facts that one temporal axiom adds to one stream, as `lasting` nodes that have no window yet.

import type { Branch } from '../../mapping/unfold/branch.js';
import { variablesOf } from '../../mapping/unfold/branch.js';
import { joinAll } from '../../mapping/unfold/join.js';
import { unfoldMinus } from '../../mapping/unfold/outer.js';
import { unfoldLasting } from '../../mapping/unfold/temporal.js';
import { THING } from '../../ontology/axiom.js';
import { typed } from '../../ontology/clauses.js';
import type { Definition } from '../../ontology/temporal/strata.js';
import { operandsOf, SUBJECT } from '../../ontology/temporal/strata.js';
import { isStatic } from '../../plan/analyses/streams.js';
import { TRUE, variable } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import { hasLasting } from '../../mapping/lasting.js';
import type { Tick } from '../../values/time.js';
import { parseDuration } from '../../values/time.js';
import type { Present } from './present.js';

type Branches = readonly Branch[];

export interface Setting {
  readonly present: Present;
  /** The same with thresholds relaxed. */
  readonly relaxed: () => Present;
  /** The same without the facts of temporal axioms. */
  readonly given: () => Present;
  readonly names: Names;
  readonly tick: Tick;
}

/** Times are whole ticks, so a length between two compares with them as the next whole one does. */
function ticksIn(duration: string | undefined, tick: Tick): number | undefined {
  const nanoseconds = duration === undefined ? undefined : parseDuration(duration);
  return nanoseconds === undefined ? undefined : Number((nanoseconds + BigInt(tick) - 1n) / BigInt(tick));
}

export function isFromStream(branches: Branches): boolean {
  return branches.some(({ plan }) => !isStatic(plan));
}

export class LastingFacts {
  readonly #stream: string;
  readonly #setting: Setting;

  constructor(stream: string, setting: Setting) {
    this.#stream = stream;
    this.#setting = setting;
  }

  of({ axiom, restsOnThreshold }: Definition): Branch[] {
    const { present, names, tick } = this.#setting;
    const [operand, ending] = operandsOf(axiom) as [TriplePattern, TriplePattern?];
    const length = axiom.kind === 'temporal' ? ticksIn(axiom.duration, tick) : undefined;
    if (axiom.kind === 'temporal' && axiom.operator === 'hasBeen') {
      return this.#hasBeen(operand, restsOnThreshold, length);
    }
    // What static data gives is there in every state, so one fact, that there has been a state, stands for all of it.
    const fixed = present.matches(operand);
    const ofData = fixed.length > 0 ? this.#joined(fixed, this.#lasting([this.#states()], { expiry: length })) : [];
    const all = present.matches(operand, this.#stream);
    if (!isFromStream(all)) return [...ofData];
    const starts = fixed.length > 0 ? all.map((branch) => unfoldMinus(branch, present.matches(operand), names)) : all;
    return [...this.#lasting([starts, ending ? this.#ends(ending) : []], { expiry: length }), ...ofData];
  }

  #ends(operand: TriplePattern): Branches {
    const { present } = this.#setting;
    const [all, fixed] = [present.matches(operand, this.#stream), present.matches(operand)];
    if (fixed.length === 0) return all;
    return this.#joined(fixed, this.#states()).concat(
      all.map((branch) => unfoldMinus(branch, present.matches(operand), this.#setting.names)),
    );
  }

  /** Each sample ends the run, unless it is one that starts the fact again. */
  #hasBeen(operand: TriplePattern, restsOnThreshold: boolean, delay: number | undefined): Branch[] {
    const { present, relaxed, given } = this.#setting;
    const members = present.matches(operand, this.#stream);
    if (restsOnThreshold) {
      return this.#lasting([this.#inEachState(operand, present), this.#inEachState(operand, relaxed())], { delay });
    }
    if (!isFromStream(members)) return [];
    const samples = (): Branch[] => given().stated(typed(SUBJECT, THING), this.#stream);
    return this.#lasting([this.#joined(members, samples()), samples()], { delay });
  }

  /** Matches that come anew with each state, even those that were there before it. */
  #inEachState(operand: TriplePattern, present: Present): Branches {
    const all = present.matches(operand, this.#stream);
    const mayStay = all.some(({ plan }) => hasLasting(plan)) || present.matches(operand).length > 0;
    return mayStay ? this.#joined(all, this.#states()) : all;
  }

  #states(): Branches {
    return this.#setting.present.states(this.#stream);
  }

  #joined(left: Branches, right: Branches): Branches {
    return left.length === 0 ? [] : joinAll([left, right], left[0], this.#setting.names);
  }

  #lasting(inputs: readonly Branches[], lengths: Pick<Lasting, 'delay' | 'expiry'>): Branch[] {
    const fact = variablesOf(inputs[0]).map(variable);
    const node: Lasting = { kind: 'lasting', inputs: [], fact, condition: TRUE, ...lengths };
    return unfoldLasting(node, inputs, this.#setting.names);
  }
}
