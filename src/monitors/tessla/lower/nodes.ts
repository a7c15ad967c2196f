// Terms as a graph in which equal terms are one node. Making a node simplifies it, and never changes its value.

import type { MonitorType } from '../../../plan/monitor/types.js';
import { BOOL, INT, STRING, UNIT } from '../../../plan/monitor/types.js';
import { reachedFrom } from '../../../values/collections.js';
import type { Integer } from '../../../values/value.js';
import { ValueFault } from '../../data/fault.js';
import { showType } from '../../data/show.js';
import { operationFor } from '../../operations/index.js';
import type { Place } from '../place.js';
import { faultAt } from '../place.js';

export type Constant = boolean | Integer | string;
export type Back = 0 | 1 | 'latest';

type Head =
  | { readonly kind: 'constant'; readonly value: Constant }
  | { readonly kind: 'call'; readonly name: string; readonly at?: Place }
  | { readonly kind: 'field'; readonly index: number }
  | { readonly kind: 'has' | 'read'; readonly stream: number; readonly back: Back }
  /** The arguments of a `lambda` are its body, which may lead back to it, and then its parameters. */
  | { readonly kind: 'variable' | 'now' | 'if' | 'lambda' | 'apply' | 'record' };

export type Node = Head & { readonly id: number; readonly type: MonitorType; readonly args: readonly Node[] };

export function isCall(node: Node, name: string): boolean {
  return node.kind === 'call' && node.name === name;
}

/** Every node that these lead to, once each. */
export function reachable(...roots: readonly Node[]): Set<Node> {
  return reachedFrom(roots, ({ args }) => args);
}

export const isOfStreams = ({ kind }: Node): boolean => kind === 'has' || kind === 'read' || kind === 'now';

const SCALARS = ['bool', 'int', 'float', 'string'];
/** A constant is copied into keys and code. A longer text is left for the monitor, which joins texts without copying. */
const LONGEST_FOLDED = 2 ** 16;

export class Nodes {
  readonly #known = new Map<string, Node>();
  /** What a part of a node was found to be, for a graph can be far smaller than the tree that it stands for. */
  readonly #parts = new Map<string, Node>();
  #count = 0;
  readonly yes = this.constant(true, BOOL);
  readonly no = this.constant(false, BOOL);
  readonly unit = this.constant(true, UNIT);
  readonly now = this.#make({ kind: 'now' }, '', INT, []);

  #make(head: Head, detail: string, type: MonitorType, args: readonly Node[]): Node {
    const key = `${head.kind} ${args.map(({ id }) => id).join()} ${JSON.stringify(type)} ${detail}`;
    const node = this.#known.get(key) ?? { ...head, id: this.#count++, type, args };
    this.#known.set(key, node);
    return node;
  }

  constant(value: Constant, type: MonitorType): Node {
    return this.#make({ kind: 'constant', value }, Object.is(value, -0) ? '-0' : String(value), type, []);
  }

  /** Equal to no other. The caller may fill in `args` later. */
  fresh(kind: 'variable' | 'lambda', type: MonitorType, args: readonly Node[] = []): Node {
    return { kind, id: this.#count++, type, args };
  }

  has(stream: number, back: Back): Node {
    return this.#make({ kind: 'has', stream, back }, `${stream} ${back}`, BOOL, []);
  }

  read(stream: number, back: Back, type: MonitorType): Node {
    return this.#make({ kind: 'read', stream, back }, `${stream} ${back}`, type, []);
  }

  if(test: Node, then: Node, otherwise: Node): Node {
    if (test.kind === 'constant') return test.value ? then : otherwise;
    if (isCall(test, 'not')) return this.if(test.args[0], otherwise, then);
    if (then === this.yes && otherwise === this.no) return test;
    if (then === this.no && otherwise === this.yes) return this.not(test);
    if (then === otherwise && test.kind === 'has') return then;
    return this.#make({ kind: 'if' }, '', then.type, [test, then, otherwise]);
  }

  not(test: Node): Node {
    return isCall(test, 'not') ? test.args[0] : this.call('not', [test], BOOL);
  }

  /** For tests of whether there are events. */
  all(...tests: readonly Node[]): Node {
    if (tests.includes(this.no)) return this.no;
    return [...new Set(tests)].reduceRight((rest, test) => this.if(test, rest, this.no), this.yes);
  }

  any(...tests: readonly Node[]): Node {
    if (tests.includes(this.yes)) return this.yes;
    const implies = ({ kind, args }: Node): boolean => kind === 'if' && args[2] === this.no && tests.includes(args[0]);
    const needed = [...new Set(tests)].filter((test) => !implies(test));
    return needed.reduceRight((rest, test) => this.if(test, this.yes, rest), this.no);
  }

  apply(callee: Node, args: readonly Node[], type: MonitorType): Node {
    return this.#make({ kind: 'apply' }, '', type, [callee, ...args]);
  }

  record(fields: readonly Node[], type: MonitorType): Node {
    return fields.length === 0 ? this.unit : this.#make({ kind: 'record' }, '', type, fields);
  }

  field(record: Node, index: number, type: MonitorType): Node {
    if (record.kind === 'record') return record.args[index];
    return this.#make({ kind: 'field', index }, String(index), type, [record]);
  }

  /** `result`, but a fault in `value` is a fault in it. */
  after(value: Node, result: Node): Node {
    const option = this.call('some', [value], { kind: 'option', of: value.type });
    const test = this.#make({ kind: 'call', name: 'isSome' }, 'isSome', BOOL, [option]);
    return this.if(test, result, this.failure('the argument has no value', result.type));
  }

  failure(message: string, type: MonitorType): Node {
    return this.call('error', [this.constant(message, STRING)], type);
  }

  /** `at` is needed unless the operation is sure to exist. */
  call(name: string, args: readonly Node[], type: MonitorType, at?: Place): Node {
    const isOpening = name === 'isSome' || name === 'getSome';
    const opened = isOpening ? this.#open(name, args[0], type, at) : undefined;
    if (opened) return opened;
    const types = args.map((arg) => arg.type);
    const operation = operationFor(name, types, type);
    if (!operation) {
      const message = `${name} does not work on ${(args.length > 0 ? types : [type]).map(showType).join(' and ')}`;
      throw at ? faultAt(at, 'invalid', message, 'Functions cannot be compared.') : new Error(message);
    }
    const values = args.flatMap((arg) => (arg.kind === 'constant' ? [arg.value] : []));
    if (values.length === args.length && SCALARS.includes(type.kind)) {
      try {
        const value = operation.apply(...values) as Constant;
        if (typeof value !== 'string' || value.length <= LONGEST_FOLDED) return this.constant(value, type);
      } catch (error) {
        // It is a fault only if the monitor comes to it.
        if (!(error instanceof ValueFault)) throw error;
      }
    }
    const place = operation.canFail ? at : undefined;
    return this.#make({ kind: 'call', name, at: place }, `${name} ${place?.offset}`, type, args);
  }

  /** Asks an option that is being made here, so that it need not be made. */
  #open(name: 'isSome' | 'getSome', option: Node, type: MonitorType, at?: Place): Node | undefined {
    if (isCall(option, 'some')) return name === 'isSome' ? this.yes : option.args[0];
    if (isCall(option, 'none') && name === 'isSome') return this.no;
    if (option.kind !== 'if') return undefined;
    const key = `${name} ${option.id} ${at?.offset}`;
    let part = this.#parts.get(key);
    if (!part) {
      const [then, otherwise] = option.args.slice(1).map((branch) => this.call(name, [branch], type, at));
      part = name === 'isSome' && then === otherwise ? then : this.if(option.args[0], then, otherwise);
      this.#parts.set(key, part);
    }
    return part;
  }
}
