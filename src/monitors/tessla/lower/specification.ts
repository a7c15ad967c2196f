// Lowers a checked specification to the core's equations. Only the streams that a term reads are written.

import type { MonitorOutput, Specification, Stream, Term } from '../../../plan/monitor/specification.js';
import { OntideError } from '../../../values/errors.js';
import { withinStack } from '../../../values/nesting.js';
import { isOrdered } from '../../operations/operation.js';
import type { Program } from '../check/program.js';
import { elementOf } from '../check/types.js';
import type { Place } from '../place.js';
import { locationOf } from '../place.js';
import { Equations, isCostly } from './equations.js';
import { ENDLESS, Expander } from './expander.js';
import { Facts } from './facts.js';
import type { Node } from './nodes.js';
import { isOfStreams, reachable } from './nodes.js';
import { Circular, inOrder, operandsOf } from './order.js';
import { firstEquals } from './sharing.js';
import { termOf } from './terms.js';
import type { Flow } from './values.js';

type Lowered = Pick<Specification, 'streams' | 'outputs'>;

export function lower(program: Program, start: Place): Lowered {
  const expander = new Expander(start);
  const guarded = <Result>(work: () => Result): Result =>
    withinStack(start.source, work, () => locationOf(expander.reached), ENDLESS);
  const lowered = guarded(() => new Lowering(expander).of(program));
  const streams = program.definitions.filter(({ type }) => elementOf(type));
  try {
    guarded(() => inOrder(streams.map((definition) => expander.defined(definition))));
  } catch (error) {
    // What no output needs must be well-founded too, but it may be too large, or use an extern that is not there.
    if (error instanceof Circular || !(error instanceof OntideError)) throw error;
  }
  return lowered;
}

class Lowering {
  readonly #expander: Expander;
  readonly #equations: Equations;
  readonly #flows = new Map<number, Flow>();
  /** All terms that read a stream have the same target, so one assignment renumbers them. */
  readonly #targets = new Map<Flow, { stream: number }>();
  readonly #constants = new Map<Node, Node>();

  constructor(expander: Expander) {
    this.#expander = expander;
    this.#equations = new Equations(expander.nodes);
  }

  of(program: Program): Lowered {
    const expander = this.#expander;
    const inputs = program.inputs.map((input) => expander.input(input));
    const outputs = program.outputs.map(({ name: written, label, suffix = '', code, isRaw, at }) => {
      const name = (label ? (expander.constant(label) as string) : written) + suffix;
      return { name, at, flow: expander.output(code, name), kind: isRaw ? 'raw' : 'value' } as const;
    });
    const roots = [...inputs, ...outputs.map(({ flow }) => flow)];
    for (const flow of inOrder(roots)) this.#add(flow);
    for (const flow of roots) this.#target(flow);
    const all: Stream[] = [];
    for (const flow of this.#targets.keys()) all.push(this.#stream(flow));

    const firsts = firstEquals(all);
    const places = new Map([...new Set(firsts)].map((first, place) => [first, place]));
    const streams = [...places.keys()].map((first) => all[first]);
    for (const target of this.#targets.values()) {
      const own = all[target.stream];
      target.stream = places.get(firsts[target.stream]) as number;
      if (streams[target.stream].isHelper && !own.isHelper) streams[target.stream] = own;
    }
    const distinct = new Map<string, MonitorOutput>();
    for (const { name, at, flow, kind } of outputs) {
      const { stream } = this.#target(flow);
      distinct.set(kind === 'raw' ? String(distinct.size) : `${stream} ${name}`, {
        name,
        stream,
        kind,
        location: locationOf(at),
      });
    }
    return { streams, outputs: [...distinct.values()] };
  }

  #add(flow: Flow): void {
    this.#flows.set(flow.id, flow);
    this.#equations.add(flow);
  }

  #target(flow: Flow): { stream: number } {
    const target = this.#targets.get(flow) ?? { stream: this.#targets.size };
    this.#targets.set(flow, target);
    return target;
  }

  #stream(flow: Flow): Stream {
    const { nodes, spend } = this.#expander;
    const { name, type, isHelper, at } = flow;
    const named = { name, type, location: locationOf(at), ...(isHelper && { isHelper }) };
    this.#expander.reached = at;
    if (flow.operator === 'input') return { kind: 'input', ...named };
    const meaning = this.#equations.of(flow);
    const target = (id: number): { stream: number } => this.#target(this.#flows.get(id) as Flow);
    const replace = meaning.isConstant
      ? undefined
      : (node: Node, isInLambda: boolean): Node => this.#once(node, isInLambda, flow);
    const term = (node: Node, given = nodes.yes): Term =>
      termOf(node, new Facts().given(given, true), { nodes, spend, target, replace });
    if (flow.operator === 'delay') {
      const [{ when, value }, reset] = operandsOf(flow).map((operand) => this.#equations.present(operand));
      return { kind: 'timer', ...named, reset: term(reset.when), when: term(when), delay: term(value, when) };
    }
    const { when, value } = meaning;
    return {
      kind: 'equation',
      ...named,
      cases: when === nodes.no ? [] : [{ when: term(when), value: term(value, when) }],
    };
  }

  /** A costly constant becomes a stream, and so is worked out at time 0 alone. */
  #once(node: Node, isInLambda: boolean, user: Flow): Node {
    const isSettled = this.#expander.constants.has(node);
    if (!isSettled && (isInLambda || !isCostly(node))) return node;
    let read = this.#constants.get(node);
    if (read) return read;
    read = node;
    const parts = [...reachable(node)];
    // A recursion in a branch that is never taken may have no end.
    const isSafe = isSettled || !parts.some(({ kind }) => kind === 'apply');
    if (isSafe && parts.some(isCostly) && !parts.some(isOfStreams) && isOrdered(node.type)) {
      const flow = this.#expander.signal(node, user.at, user.name);
      this.#add(flow);
      read = this.#expander.nodes.read(flow.id, 'latest', node.type);
    }
    this.#constants.set(node, read);
    return read;
  }
}
