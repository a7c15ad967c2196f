// Explains a solution that is missing. It goes down the query's plan for as long as an input lacks it too, and so
// ends at the first step that fails: the lowest one whose input still has what is asked for.

import { filter, join } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, conjuncts, constantTerm, isCall, namesIn, TRUE, UNBOUND } from '../../plan/expr.js';
import { triplesIn } from '../../plan/patterns.js';
import type { Aggregate, Exists, Optional, Plan, Project } from '../../plan/plan.js';
import type { Nearest } from '../../plan/temporal.js';
import { inputsOf, nodesOf } from '../../plan/walk.js';
import type { Term } from '../../values/term.js';
import { clauseLike } from './clauses.js';
import { Conjunction } from './conjunction.js';
import type { Demand } from './demand.js';
import { meeting, on, oneOf, someOf, testsOf, withDemands } from './demand.js';
import type { Probe, Solution } from './probe.js';
import { agreeing } from './probe.js';
import { groupingBelow, mismatchesIn, rejectionReason } from './rejection.js';
import type { Reason } from './report.js';
import { isFormula, isOfPositions } from './states.js';
import type { Support } from './support.js';
import { beside, isPlumbing, only, spellPatterns } from './support.js';
import type { Used } from './usage.js';
import { usedInside } from './usage.js';

const MOST_BRANCHES = 8;

/** The path of no steps, in `p*` or `p?`, which is not worth a word. */
function isStanding(plan: Plan): boolean {
  if (plan.kind === 'filter') return isStanding(plan.input);
  if (plan.kind !== 'project') return false;
  const [from, to] = plan.outputs;
  return (plan.outputs.length > 1 && from.name.startsWith('?.from') && from.expr === to.expr) || isStanding(plan.input);
}

/** Tests of one variable go first, and then those that make a join of what would be a product. */
function costOf(test: Expr): number {
  return namesIn(test).length < 2 ? 0 : isCall(test, '=') || isCall(test, 'sameTerm') ? 1 : 2;
}

export class Failure {
  readonly #probe: Probe;
  readonly #support: Support;
  readonly #conjunction: Conjunction;

  constructor(probe: Probe, support: Support) {
    this.#probe = probe;
    this.#support = support;
    this.#conjunction = new Conjunction(probe, support, (...args) => this.of(...args));
  }

  /** No solution of the plan meets the demands. */
  async of(plan: Plan, demands: readonly Demand[], outside: Used): Promise<Reason> {
    if (isOfPositions(plan)) {
      const message = 'the states that match are not at the positions that the formula asks for';
      return { code: 'no-match', message, hint: 'States are the distinct times of the events, numbered from 0.' };
    }
    const used = new Set([...outside, ...demands.map(({ of }) => of.name)]);
    const inside = usedInside(plan, used);
    switch (plan.kind) {
      case 'pattern':
        return this.#conjunction.reason(plan, demands, used);
      case 'join':
        if (conjuncts(plan.condition).length === 0) return this.#conjunction.reason(plan, demands, used);
        return this.#filter({ ...plan, condition: TRUE }, plan.condition, demands, inside);
      case 'filter':
        return this.#filter(plan.input, plan.condition, demands, inside);
      case 'project':
        return this.#project(plan, demands, inside);
      case 'aggregate':
        return this.#aggregate(plan, demands, inside);
      case 'optional':
      case 'exists':
        return this.#outer(plan, demands, inside);
      case 'union':
        return this.#union(plan, demands, used);
      case 'distinct':
        return this.of(plan.input, demands, inside);
      case 'minus':
      case 'limit':
        return this.#removed(plan, demands, inside);
      case 'closure':
        return this.#path(plan.input, demands, inside);
      case 'nearest':
        return this.#nearest(plan, demands, inside);
      case 'lasting': {
        const fact = `HOLDS ${spellPatterns(this.#probe, plan.inputs[0])}${withDemands(demands)}`;
        const hint = 'Its pattern has not matched so far, or the fact has ended since.';
        return { code: 'no-match', message: `no fact of ${fact} lasts here`, location: this.#placeOf(plan), hint };
      }
      default: {
        const location = this.#probe.words.locate(demands.at(0)?.of ?? UNBOUND);
        const what = plan.kind === 'values' ? 'VALUES has no row' : 'the time is not that of a solution';
        return { code: 'no-match', message: `${what}${withDemands(demands)}`, location };
      }
    }
  }

  async #has(plan: Plan, demands: readonly Demand[], used: Used): Promise<boolean> {
    return (await this.#probe.first(meeting(plan, demands), used)) !== undefined;
  }

  async #filter(input: Plan, condition: Expr, demands: readonly Demand[], used: Used): Promise<Reason> {
    const ties = conjuncts(condition).flatMap((test) => {
      const [end, term] = isCall(test, 'sameTerm') && isPlumbing(test) ? test.args : [];
      const fixed = term && constantTerm(term);
      return end?.kind === 'column' && fixed ? [oneOf(end, [fixed], this.#probe.words)] : [];
    });
    const asked = [...demands, ...ties];
    if (!(await this.#has(input, asked, used))) return this.of(input, asked, used);
    const grouping = groupingBelow(input);
    const ofGroups = grouping && usedInside(grouping, used);
    if (ofGroups && !(await this.#has(grouping.input, [], ofGroups))) return this.of(grouping.input, [], ofGroups);

    let passing = meeting(input, asked);
    for (const test of conjuncts(condition).toSorted((a, b) => costOf(a) - costOf(b))) {
      if (!(await this.#has(filter(passing, test), [], used))) return this.#rejecting(input, passing, test, used);
      passing = filter(passing, test);
    }
    const message = `${this.#probe.words.expr(condition)} does not hold`;
    return { code: 'filter', message, location: this.#probe.words.locate(condition) };
  }

  /** `passing` has the solutions of `input` that reach the test. */
  async #rejecting(input: Plan, passing: Plan, test: Expr, used: Used): Promise<Reason> {
    const solution = (await this.#probe.first(passing, used)) ?? new Map<string, Term | null>();
    const found = isCall(test, '!') ? test.args[0] : test;
    const exists = nodesOf(input).find(
      (node) => node.kind === 'exists' && found.kind === 'column' && node.name === found.name,
    );
    if (exists?.kind === 'exists') {
      // The two sides may share variables that nothing above them uses.
      const inside = usedInside(exists, used);
      const whole = await this.#probe.first(passing, [...used, ...inside]);
      return this.#exists(exists, whole ?? solution, found !== test, inside);
    }

    return rejectionReason(this.#probe, this.#support, { input, test, reaching: passing, solution, used });
  }

  /** One solution of the left side has a match that it must not have, or lacks one that it must. */
  async #exists(plan: Exists, solution: Solution, isNegated: boolean, used: Used): Promise<Reason> {
    const probe = this.#probe;
    const [left, right] = plan.inputs;
    const known = only(solution, namesOf(left));
    if (!isNegated) {
      const bound = columnsOf(right).flatMap((each) => {
        const term = known.get(each.name);
        return term ? [oneOf({ ...each, kind: 'column' }, [term], probe.words)] : [];
      });
      const matching = (await this.#has(right, bound, used)) ? beside(plan, known) : right;
      return this.of(matching, bound, used);
    }
    const match = await probe.first(beside(plan, known), used);
    if (isFormula(right)) {
      return {
        code: 'having',
        message: `some states break the condition over ${spellPatterns(probe, right, known)}`,
        location: this.#placeOf(right),
        because: match && (await this.#support.of(right, match)),
      };
    }
    return {
      code: 'not-exists',
      message: `NOT EXISTS ${spellPatterns(probe, right, known)} removes it, since that has a match`,
      location: this.#clause(['NOT', 'MINUS'], spellPatterns(probe, right)),
      hint: 'It is an answer only while nothing matches there.',
      because: match && (await this.#support.of(right, match)),
    };
  }

  #clause(keywords: readonly string[], text: string): Reason['location'] {
    return clauseLike(this.#probe.inquiry.query.source, keywords, text);
  }

  #placeOf(plan: Plan): Reason['location'] {
    const triples = triplesIn(plan);
    const terms = triples.flatMap(({ predicate, object }) =>
      [object, predicate].flatMap((part) => constantTerm(part) ?? []),
    );
    return terms.map(this.#probe.inquiry.query.stages.parsed.locate).find((location) => location !== undefined);
  }

  async #otherValue(plan: Plan, met: readonly Demand[], unmet: readonly Demand[], used: Used): Promise<Reason> {
    const { words } = this.#probe;
    const found = meeting(plan, met);
    const wrong: Demand[] = [];
    for (const demand of unmet) if (!(await this.#has(found, [demand], used))) wrong.push(demand);
    const shown = wrong.length > 0 ? wrong : unmet;
    const values = await this.#probe.someValues(
      found,
      shown.map(({ of }) => of.name),
      used,
    );
    const spell = (each: Solution): string =>
      shown.map(({ name, of }) => `${name} = ${words.term(each.get(of.name) ?? null)}`).join(', ');
    const isGroup = plan.kind === 'aggregate';
    const has = `${isGroup ? 'the group' : 'the solution'}${withDemands(met)} has ${someOf(values.map(spell), '; or ')}`;
    return {
      code: isGroup ? 'aggregate-value' : 'other-value',
      message: `${has}, and not ${withDemands(shown).replace(/^ with /, '')}`,
      location: this.#probe.inquiry.query.stages.parsed.locate(shown[0].name),
      hint: `Leave ${shown.map(({ name }) => name).join(' and ')} out of the question to have that answer explained.`,
      because: await this.#support.ofFirst(plan, testsOf(met), used),
    };
  }

  async #project(plan: Project, demands: readonly Demand[], inside: Used): Promise<Reason> {
    const exprOf = ({ of }: Demand): Expr | undefined => plan.outputs.find(({ name }) => name === of.name)?.expr;
    const copied = demands.filter((demand) => exprOf(demand)?.kind === 'column');
    const below = copied.map((demand) => ({ ...demand, of: exprOf(demand) as Demand['of'] }));
    const computed = demands.filter((demand) => !copied.includes(demand));
    if (computed.length === 0 || !(await this.#has(plan.input, below, inside)))
      return this.of(plan.input, below, inside);
    return this.#otherValue(plan, copied, computed, new Set(demands.map(({ of }) => of.name)));
  }

  async #aggregate(plan: Aggregate, demands: readonly Demand[], inside: Used): Promise<Reason> {
    const onKeys = demands.filter(({ of }) => plan.keys.some(({ name }) => name === of.name));
    const onCalls = demands.filter((demand) => !onKeys.includes(demand));
    if (onCalls.length === 0 || !(await this.#has(plan.input, onKeys, inside)))
      return this.of(plan.input, onKeys, inside);
    const mismatch = mismatchesIn(this.#probe.inquiry, plan).at(0);
    return mismatch ?? this.#otherValue(plan, onKeys, onCalls, namesOf(plan));
  }

  async #outer(plan: Optional | Exists, demands: readonly Demand[], inside: Used): Promise<Reason> {
    const [left, right] = plan.inputs;
    const onLeft = on(left, demands);
    const solution = await this.#probe.first(meeting(left, onLeft), inside);
    const others = demands.filter((demand) => !onLeft.includes(demand));
    if (!solution || others.length === 0) return this.of(left, onLeft, inside);
    const isMatched = await this.#has(
      join([left, right], plan.condition),
      plan.kind === 'exists' ? onLeft : demands,
      inside,
    );
    if (plan.kind === 'exists' && !isMatched) return this.#exists(plan, solution, false, inside);
    if (plan.kind === 'exists' || others.some(({ term }) => term === undefined)) {
      return this.#otherValue(plan, onLeft, others, new Set(demands.map(({ of }) => of.name)));
    }
    return this.of(join([left, right], plan.condition), demands, inside);
  }

  async #union(plan: Plan, demands: readonly Demand[], used: Used): Promise<Reason> {
    const binds = (input: Plan): boolean => demands.every(({ of, term }) => !term || namesOf(input).has(of.name));
    const branches = inputsOf(plan).filter((input) => binds(input) && !isStanding(input));
    const reasons: Reason[] = [];
    for (const input of branches.slice(0, MOST_BRANCHES)) {
      reasons.push(await this.of(input, on(input, demands), used));
    }
    if (reasons.length > 0) return { ...reasons[0], others: reasons.length > 1 ? reasons.slice(1) : reasons[0].others };
    const message = `no branch of the UNION binds all of ${demands.map(({ name }) => name).join(', ')}`;
    return { code: 'no-match', message, location: this.#placeOf(plan) };
  }

  async #removed(plan: Plan, demands: readonly Demand[], inside: Used): Promise<Reason> {
    const probe = this.#probe;
    const [input, right] = inputsOf(plan);
    const solution = await probe.first(meeting(input, demands), inside);
    if (!solution) return this.of(input, demands, inside);
    if (plan.kind === 'limit') {
      const slice = [plan.offset > 0 && `OFFSET ${plan.offset}`, plan.count < Infinity && `LIMIT ${plan.count}`];
      const message = `${probe.words.values(solution) || 'it'} is a solution, but ${slice.filter(Boolean).join(' ')} leaves it out`;
      const location = this.#clause(['LIMIT', 'OFFSET'], `${plan.offset} ${plan.count}`);
      return { code: 'limit', message, location, hint: 'Raise the limit, or change the order.' };
    }
    const bound = new Map([...solution].filter(([, term]) => term !== null));
    return {
      code: 'minus',
      message: `MINUS ${spellPatterns(probe, right, solution)} removes it, since that has a match`,
      location: this.#clause(['MINUS'], spellPatterns(probe, right)),
      hint: 'It is an answer only while nothing matches there.',
      because: await this.#support.ofFirst(right, agreeing(right, bound, true), inside),
    };
  }

  async #nearest(plan: Nearest, demands: readonly Demand[], inside: Used): Promise<Reason> {
    const pairs = join(plan.inputs, and([plan.condition, call(plan.side === 'later' ? '<' : '>', ...plan.positions)]));
    if (!(await this.#has(pairs, demands, inside))) return this.of(pairs, demands, inside);
    const right = spellPatterns(this.#probe, plan.inputs[1]);
    return {
      code: 'no-match',
      message: `${right} has such a match, but another one is nearer in time`,
      location: this.#placeOf(plan.inputs[1]),
      hint: 'Only the nearest match counts there.',
    };
  }

  /** A path needs a first step from its start, and a last one to its end. */
  async #path(edges: Plan, demands: readonly Demand[], inside: Used): Promise<Reason> {
    for (const asked of [[], ...demands.map((demand) => [demand])]) {
      if (!(await this.#has(edges, asked, inside))) return this.of(edges, asked, inside);
    }
    const end = (role: string): string => demands.find(({ of }) => of.name.startsWith(`?.${role}`))?.text ?? 'anywhere';
    const message = `no path of ${spellPatterns(this.#probe, edges)} leads from ${end('from')} to ${end('to')}`;
    return { code: 'no-match', message, location: this.#placeOf(edges), hint: 'A step between them is missing.' };
  }
}
