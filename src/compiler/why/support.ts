// Explains a solution that holds, by going down the query's plan. At each node the engine gives the solutions of the
// inputs that it was made of, until they are matches of patterns.

import { filter } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { conjuncts, isCall, isVolatile, namesIn } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import { triplesIn } from '../../plan/patterns.js';
import type { Aggregate, Closure, Exists, Optional, Plan, Project } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import { inputsOf } from '../../plan/walk.js';
import { groupBy } from '../../values/collections.js';
import type { Term } from '../../values/term.js';
import { literal, textOf } from '../../values/term.js';
import { Facts } from './facts.js';
import type { Probe, Solution } from './probe.js';
import { agreeing, hasValue, withValues } from './probe.js';
import type { Step } from './report.js';
import { isFormula, isOfPositions } from './states.js';
import type { Used } from './usage.js';
import { usedInside } from './usage.js';

const SOLUTIONS_SHOWN = 3;
const EDGES_SHOWN = 20;
/** Nested groups and paths multiply the patterns to explain. */
const MOST_PATTERNS = 100;
const COUNT = '?.solutions';
const TIMES = { from: '?.started', until: '?.ended' };

export function only(solution: Solution, names: Iterable<string>): Solution {
  return new Map([...names].filter((name) => solution.has(name)).map((name) => [name, solution.get(name) ?? null]));
}

/** A test that lowering has made, to tie a path to its ends or a variable to its graph, state or time. */
export function isPlumbing(condition: Expr): boolean {
  const names = namesIn(condition);
  if (isCall(condition, 'bound') && condition.args[0].type === 'timestamp') return true;
  const isTie = isCall(condition, 'sameTerm') || isCall(condition, 'coalesce');
  return isTie && names.some((name) => /^\?\.(from|to|time|graph)\d/.test(name));
}

/** The right side of an OPTIONAL or EXISTS, as one solution of the left side meets it. */
export function beside({ inputs: [, right], condition }: Optional | Exists, left: Solution): Plan {
  const bound = new Map([...left].filter(([, term]) => term !== null));
  const outer = only(
    left,
    [...left.keys()].filter((name) => bound.has(name) || !namesOf(right).has(name)),
  );
  return filter(right, ...agreeing(right, bound, true), withValues(condition, outer));
}

export function spellPatterns({ words }: Probe, plan: Plan, solution?: Solution): string {
  const triples = triplesIn(plan);
  return `{ ${triples.map((triple) => words.pattern(triple, solution)).join(' . ')} }`;
}

export class Support {
  readonly #probe: Probe;
  readonly #facts: Facts;
  #patterns = 0;

  constructor(probe: Probe, facts: Facts) {
    this.#probe = probe;
    this.#facts = facts;
  }

  /** Explains the plan's first solution, if it has one. */
  async ofFirst(plan: Plan, conditions: readonly Expr[], used: Used): Promise<Step[] | undefined> {
    const solution = await this.#probe.first(filter(plan, ...conditions), used);
    return solution && this.of(plan, solution);
  }

  /** The solution has just the variables that are used. */
  async of(plan: Plan, solution: Solution): Promise<Step[]> {
    if (isOfPositions(plan)) return [];
    const inside = usedInside(plan, new Set(solution.keys()));
    switch (plan.kind) {
      case 'pattern':
        if (++this.#patterns > MOST_PATTERNS) return [{ kind: 'note', text: 'further patterns are not shown' }];
        return this.#facts.of(plan, solution);
      case 'project':
        return this.#project(plan, solution, inside);
      case 'filter':
      case 'join':
      case 'nearest': {
        const inputs = inputsOf(plan);
        const whole = await this.#widened(plan, solution, inside);
        const steps: Step[] = [];
        for (const input of inputs) steps.push(...(await this.#part(input, whole, inputs.length > 1)));
        return [...steps, ...this.#passed(plan.condition, whole)];
      }
      case 'optional':
      case 'exists':
        return this.#outer(plan, solution, inside);
      case 'minus': {
        const whole = await this.#widened(plan, solution, inside);
        const text = `MINUS ${spellPatterns(this.#probe, plan.inputs[1], whole)} has no match`;
        return [...(await this.#part(plan.inputs[0], whole, false)), { kind: 'absent', text }];
      }
      case 'union':
        return this.#union(plan.inputs, solution);
      case 'distinct':
      case 'limit':
        return this.#part(plan.input, await this.#widened(plan, solution, inside), false);
      case 'aggregate':
        return [await this.#group(plan, solution, inside)];
      case 'closure':
        return [await this.#path(plan, await this.#widened(plan, solution, inside))];
      case 'lasting':
        return [await this.#lasting(plan, solution)];
      default:
        return [];
    }
  }

  /** By the match that started the fact. */
  async #lasting(plan: Lasting, solution: Solution): Promise<Step> {
    const probe = this.#probe;
    const [[start], { times = TIMES }] = [plan.inputs, plan];
    const held = await probe.first(filter({ ...plan, times }, ...agreeing(plan, solution)), [times.from]);
    const time = held?.get(times.from);
    const text = `HOLDS ${spellPatterns(probe, start, solution)}`;
    if (!time) return { kind: 'note', text };
    const then = probe.at(probe.ticksOf(time));
    const fact = only(solution, namesOf(start));
    const because = await new Support(then, new Facts(then)).ofFirst(start, agreeing(start, fact), namesOf(start));
    return { kind: 'note', text: `${text}, by its match at ${probe.words.state(time)}`, because };
  }

  async #widened(plan: Plan, solution: Solution, used: Used): Promise<Solution> {
    if ([...namesOf(plan)].every((name) => solution.has(name) || !used.has(name))) return solution;
    const wider = await this.#probe.first(filter(plan, ...agreeing(plan, solution)), [...used, ...solution.keys()]);
    return wider ?? solution;
  }

  /** A variable that another input binds may be unbound in this one. */
  async #part(input: Plan, whole: Solution, isJoined: boolean): Promise<Step[]> {
    const own = only(whole, namesOf(input));
    if (!isJoined || input.kind === 'pattern') return this.of(input, own);
    return (await this.ofFirst(input, agreeing(input, own, true), new Set(own.keys()))) ?? [];
  }

  #passed(condition: Expr, solution: Solution): Step[] {
    const { words } = this.#probe;
    const tests = conjuncts(condition).filter((test) => !isPlumbing(test) && !/^(not )?EXISTS/.test(words.expr(test)));
    return tests.map((test) => {
      const values = words.values(only(solution, namesIn(test)));
      return { kind: 'filter', text: `${words.expr(test)} holds${values && `, with ${values}`}` };
    });
  }

  async #project({ input, outputs }: Project, solution: Solution, inside: Used): Promise<Step[]> {
    const known = outputs.filter(({ name, expr }) => solution.has(name) && !isVolatile(expr));
    const valueOf = (name: string): Term | null => solution.get(name) ?? null;
    const copied = new Map(
      known.flatMap(({ name, expr }) => (expr.kind === 'column' ? [[expr.name, valueOf(name)]] : [])),
    );
    const computed = known.filter(
      ({ name, expr }) => isVisible(name) && expr.kind !== 'column' && expr.kind !== 'constant',
    );
    const conditions = known.map(({ name, expr }) => hasValue(expr, valueOf(name)));
    const isKnown = [...inside].every((name) => copied.has(name));
    const steps = isKnown ? await this.of(input, copied) : await this.ofFirst(input, conditions, inside);
    const { words } = this.#probe;
    const notes = computed.map(
      ({ name, expr }) => `${name} is ${words.expr(expr)}, which is ${words.term(valueOf(name))}`,
    );
    return [...(steps ?? []), ...notes.map((text): Step => ({ kind: 'note', text }))];
  }

  async #outer(plan: Optional | Exists, solution: Solution, inside: Used): Promise<Step[]> {
    const [left, right] = plan.inputs;
    const whole = await this.#widened(plan, solution, inside);
    const steps = await this.#part(left, whole, plan.kind === 'optional');
    const known = plan.kind === 'optional' ? whole : only(whole, namesOf(left));
    const match = await this.#probe.first(beside(plan, known), inside);
    if (match) return [...steps, ...(await this.of(right, match))];
    const patterns = spellPatterns(this.#probe, right, known);
    if (isFormula(right)) return [...steps, { kind: 'absent', text: `no states break the condition over ${patterns}` }];
    const keyword = plan.kind === 'optional' ? 'OPTIONAL' : 'EXISTS';
    return [...steps, { kind: 'absent', text: `${keyword} ${patterns} has no match` }];
  }

  async #union(inputs: readonly Plan[], solution: Solution): Promise<Step[]> {
    for (const input of inputs) {
      if ([...solution].some(([name, term]) => term !== null && !namesOf(input).has(name))) continue;
      const steps = await this.ofFirst(input, agreeing(input, solution), new Set(solution.keys()));
      if (steps) return steps;
    }
    return [];
  }

  async #group(plan: Aggregate, solution: Solution, inside: Used): Promise<Step> {
    const probe = this.#probe;
    const count = { name: COUNT, type: 'term', fn: 'count', args: [], distinct: false } as const;
    const counted = { ...plan, calls: [...plan.calls, count] };
    const group = (await probe.first(filter(counted, ...agreeing(plan, solution)), namesOf(counted))) ?? solution;
    const keys = only(group, namesIn(...plan.keys));
    const members = filter(plan.input, ...agreeing(plan.input, keys));
    const order = plan.calls.flatMap(({ fn, args }) =>
      fn === 'min' || fn === 'max' ? [{ expr: args[0], descending: fn === 'max' }] : [],
    );
    // Solutions that differ only in variables which no aggregate uses would look alike without them.
    const named = await probe.solutions(members, namesOf(plan.input), SOLUTIONS_SHOWN, order);
    const because: Step[] = [];
    for (const member of named.length > 0 ? named : await probe.solutions(members, inside, SOLUTIONS_SHOWN, order)) {
      because.push({ kind: 'solution', text: probe.words.values(member), because: await this.of(plan.input, member) });
    }
    const size = Number(textOf(group.get(COUNT) ?? literal('0')));
    const which = keys.size > 0 ? `the group ${probe.words.values(keys)}` : 'the one group';
    const results = probe.words.values(
      only(
        group,
        plan.calls.map(({ name }) => name),
      ),
    );
    const shown =
      size > because.length ? `, of which ${because.length} ${because.length === 1 ? 'is' : 'are'} shown` : '';
    const text = `${which} has ${results && `${results}, from `}${size} ${size === 1 ? 'solution' : 'solutions'}${shown}`;
    return { kind: 'group', text, because };
  }

  /** A shortest path among the edges that the engine finds. */
  async #path({ input, from, to, partition }: Closure, solution: Solution): Promise<Step> {
    const probe = this.#probe;
    const within = agreeing(input, only(solution, namesIn(...partition)));
    const links = await probe.solutions(filter(input, ...within), namesOf(input), Infinity);
    const leaving = groupBy(links, (edge) => edge.get(from.name));
    const [start, end] = [from, to].map(({ name }) => solution.get(name) ?? null);
    const arrivals = new Map<Term | null | undefined, Solution>();
    for (let reached = [start], at = 0; at < reached.length && !arrivals.has(end); at++) {
      for (const edge of leaving.get(reached[at]) ?? []) {
        const next = edge.get(to.name) ?? null;
        if (!arrivals.has(next) && arrivals.set(next, edge)) reached.push(next);
      }
    }
    const edges: Solution[] = [];
    for (let edge = arrivals.get(end); edge;) {
      edges.unshift(edge);
      edge = edge.get(from.name) === start ? undefined : arrivals.get(edge.get(from.name));
    }
    const because: Step[] = [];
    for (const edge of edges.slice(0, EDGES_SHOWN)) because.push(...(await this.of(input, edge)));
    const length = `${edges.length} ${edges.length === 1 ? 'step' : 'steps'}`;
    const shown = edges.length > EDGES_SHOWN ? `, of which ${EDGES_SHOWN} are shown` : '';
    const text = `a path leads from ${probe.words.term(start)} to ${probe.words.term(end)} in ${length}${shown}`;
    return { kind: 'path', text, because };
  }
}
