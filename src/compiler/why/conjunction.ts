// Finds the part of a join at which its solutions run out, by adding one triple pattern or other part at a time.

import { distinct, join, keep, project } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import { column, conjuncts } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import type { Pattern, Plan } from '../../plan/plan.js';
import type { Term } from '../../values/term.js';
import type { Demand } from './demand.js';
import { meeting, on, oneOf, testsOf, withDemands } from './demand.js';
import type { Probe } from './probe.js';
import { findingsIn } from './probe.js';
import type { Reason } from './report.js';
import type { Support } from './support.js';
import { spellPatterns } from './support.js';
import { patternOf, UnmatchedTriple } from './unmatched-triple.js';
import type { Used } from './usage.js';
import { usedInside } from './usage.js';

/** With more values than this for a variable, a later part is not searched for them. */
const MOST_VALUES = 2000;

interface Part {
  readonly plan: Plan;
  /** For a single triple pattern, its basic graph pattern. */
  readonly within?: Pattern;
}

export type Diagnose = (plan: Plan, demands: readonly Demand[], used: Used) => Promise<Reason>;

function partsOf(plan: Plan, used: Set<string>): Part[] {
  if (plan.kind === 'pattern' && plan.triples.length > 0) {
    return plan.triples.map((triple) => ({ plan: patternOf(triple, plan.scope), within: plan }));
  }
  if (plan.kind !== 'join' || conjuncts(plan.condition).length > 0) return [{ plan }];
  for (const name of usedInside(plan, used)) used.add(name);
  return plan.inputs.flatMap((input) => partsOf(input, used));
}

/** Triple patterns of one basic graph pattern are put together again, since they may share an implied individual. */
function joined(parts: readonly Part[]): Plan {
  const wholes = [...new Set(parts.map(({ plan, within }) => within ?? plan))];
  return join(
    wholes.map((whole) => {
      const own = parts.filter(({ within }) => within === whole).map(({ plan }) => (plan as Pattern).triples[0]);
      return whole.kind === 'pattern' ? { ...whole, triples: own } : whole;
    }),
  );
}

export class Conjunction {
  constructor(
    readonly probe: Probe,
    readonly support: Support,
    readonly diagnose: Diagnose,
  ) {}

  /** For a pattern, or a join with no condition. */
  async reason(plan: Plan, demands: readonly Demand[], outside: Used): Promise<Reason> {
    const used = new Set(outside);
    const open = partsOf(plan, used);
    for (const { plan: part, within } of open) {
      const never =
        within && (await new UnmatchedTriple(this.probe, (part as Pattern).triples[0], within.scope, []).never(used));
      if (never) return (never.code === 'implied-only' && (await this.#impliedOnly(part, [], used))) || never;
      await this.probe.inquiry.pause();
    }
    const findings = findingsIn(this.probe.inquiry, joined(open.filter(({ within }) => within)), used);
    const apart = findings.find(({ code }) => code === 'never-join');
    if (apart) return apart;

    let matched: Part[] = [];
    while (open.length > 0) {
      const known = namesOf(joined(matched));
      const linked = open.filter((part) => [...namesOf(part.plan)].some((name) => known.has(name)));
      // Parts that share no variable match or fail by themselves, and their product could be vast.
      if (linked.length === 0) matched = [];
      const choices = linked.length > 0 ? linked : open;
      const next = choices.find((part) => on(part.plan, demands).length > 0) ?? choices[0];
      open.splice(open.indexOf(next), 1);
      const fails = !(await this.probe.first(meeting(joined([...matched, next]), demands), used));
      if (fails) return this.#failing(matched, next, demands, used);
      matched.push(next);
    }
    return this.#apart(plan, demands);
  }

  async #failing(matched: readonly Part[], next: Part, demands: readonly Demand[], used: Used): Promise<Reason> {
    const { probe } = this;
    const whole = joined([...matched, next]);
    const implied = next.within && (await this.#impliedOnly(whole, demands, used));
    if (implied) return implied;

    const before = meeting(joined(matched), demands);
    const asked = on(next.plan, demands);
    for (const shared of columnsOf(next.plan).filter(({ name }) => namesOf(before).has(name))) {
      if ((asked.length > 0 || !next.within) && !(await probe.first(meeting(next.plan, asked), used))) break;
      const values = await probe.solutions(distinct(project(before, keep([shared]))), [shared.name], MOST_VALUES);
      const terms = values.map((solution) => solution.get(shared.name) ?? null);
      const isKnown = terms.length > 0 && terms.length < MOST_VALUES && !terms.includes(null);
      const isAsked = asked.some(({ of }) => of.name === shared.name) && terms.length === 1;
      if (isKnown && !isAsked) asked.push(oneOf(column(shared), terms as Term[], probe.words));
    }
    if (await probe.first(meeting(next.plan, asked), used)) return this.#apart(whole, demands);
    if (!next.within)
      return next.plan.kind === 'pattern' ? this.#apart(whole, asked) : this.diagnose(next.plan, asked, used);
    return new UnmatchedTriple(probe, (next.plan as Pattern).triples[0], next.within.scope, asked).reason();
  }

  async #impliedOnly(plan: Plan, demands: readonly Demand[], used: Used): Promise<Reason | undefined> {
    const { probe } = this;
    const restricted = meeting(plan, demands);
    if (!(await probe.first(restricted, []))) return undefined;
    const names = [...namesOf(plan)].filter((name) => used.has(name));
    const kept = new Set<string>();
    for (const name of names) if (await probe.first(restricted, [...kept, name])) kept.add(name);
    const name = names.find((each) => !kept.has(each)) ?? names[0];
    const spelt = isVisible(name) ? name : 'a step of a path';
    return {
      code: 'implied-only',
      message: `${spelt} matches only an individual that the ontology implies, which has no name to select, join or test`,
      location: probe.inquiry.query.stages.parsed.locate(name),
      hint: `Leave ${spelt} unused, or write [] in its place, to ask only whether there is one.`,
      because: await this.support.ofFirst(plan, testsOf(on(plan, demands)), kept),
    };
  }

  #apart(plan: Plan, demands: readonly Demand[]): Reason {
    const { probe } = this;
    const [first] = columnsOf(plan).filter(({ name }) => isVisible(name));
    return {
      code: 'no-match',
      message: `the parts of ${spellPatterns(probe, plan)} have no match in common${withDemands(on(plan, demands))}`,
      location: first && probe.words.locate(column(first)),
      hint: 'Each variable that they share must have one value in all of them.',
    };
  }
}
