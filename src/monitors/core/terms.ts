// Walking and rebuilding terms.

import type { Specification, Stream, Target, Term } from '../../plan/monitor/specification.js';
import { BOOL } from '../../plan/monitor/types.js';
import { reachedFrom } from '../../values/collections.js';
import { unreachable } from '../../values/errors.js';

export type TermOf<Kind extends Term['kind']> = Extract<Term, { kind: Kind }>;

export const TRUE: Term = { kind: 'constant', value: true, type: BOOL };
export const FALSE: Term = { kind: 'constant', value: false, type: BOOL };

export function isConstant(term: Term, value: boolean): boolean {
  return term.kind === 'constant' && term.value === value;
}

export function mapChildren(term: Term, change: (child: Term) => Term): Term {
  const each = (terms: readonly Term[]): Term[] => terms.map((child) => change(child));
  const aim = (target: Target): Target => (target.values ? { ...target, values: each(target.values) } : target);
  switch (term.kind) {
    case 'constant':
    case 'variable':
    case 'now':
    case 'row':
    case 'every':
      return term;
    case 'let': {
      const bindings = term.bindings.map(({ name, value }) => ({ name, value: change(value) }));
      return { ...term, bindings, body: change(term.body) };
    }
    case 'if':
      return { ...term, test: change(term.test), then: change(term.then), otherwise: change(term.otherwise) };
    case 'call':
      return { ...term, args: each(term.args) };
    case 'lambda':
      return { ...term, body: change(term.body) };
    case 'apply':
      return { ...term, callee: change(term.callee), args: each(term.args) };
    case 'record':
      return { ...term, fields: each(term.fields) };
    case 'field':
      return { ...term, record: change(term.record) };
    case 'has':
    case 'read':
      return { ...term, target: aim(term.target) };
    case 'window': {
      const { over } = term;
      const target = aim(term.target);
      if (over.kind !== 'instances' || !over.filter) return { ...term, target };
      return { ...term, target, over: { ...over, filter: change(over.filter) } };
    }
    default:
      return unreachable(term);
  }
}

function childrenOf(term: Term): Term[] {
  const children: Term[] = [];
  mapChildren(term, (child) => (children.push(child), child));
  return children;
}

/** The terms and all that is in them, short of those that are not wanted. A term that is shared comes once. */
export function subterms(terms: readonly Term[], isWanted: (term: Term) => boolean = () => true): Term[] {
  return [...reachedFrom(terms, (term) => childrenOf(term).filter(isWanted))];
}

/** Changes each outermost term of a stream. */
export function mapTerms(stream: Stream, change: (term: Term) => Term): Stream {
  if (stream.kind === 'input') return stream;
  if (stream.kind === 'timer') {
    return { ...stream, reset: change(stream.reset), when: change(stream.when), delay: change(stream.delay) };
  }
  const cases = stream.cases.map(({ when, value }) => ({ when: change(when), value: change(value) }));
  if (!stream.instances) return { ...stream, cases };
  const { parameters, spawn, close } = stream.instances;
  return {
    ...stream,
    cases,
    instances: {
      parameters,
      ...(spawn && { spawn: { when: change(spawn.when), values: spawn.values.map((value) => change(value)) } }),
      ...(close && { close: change(close) }),
    },
  };
}

export function termsOf(stream: Stream): Term[] {
  const terms: Term[] = [];
  mapTerms(stream, (term) => (terms.push(term), term));
  return terms;
}

/** The streams that terms read, in this step or the past. */
export function streamsIn(terms: readonly Term[]): number[] {
  return subterms(terms).flatMap((term) => ('target' in term ? [term.target.stream] : []));
}

/** How many earlier events of each stream are read. */
export function depthsOf({ streams }: Specification): number[] {
  const depths = streams.map(() => 0);
  const back = (term: Extract<Term, { target: unknown }>): number => {
    if (term.kind === 'window') return term.over.kind === 'instances' && !term.over.fresh ? 1 : 0;
    return term.back === 'latest' ? 1 : term.back;
  };
  for (const term of subterms(streams.flatMap(termsOf))) {
    if ('target' in term) depths[term.target.stream] = Math.max(depths[term.target.stream], back(term));
  }
  return depths;
}

/** The same for terms that are written alike. */
export function termKey(term: Term): string {
  return JSON.stringify(term, (key, value: unknown) => {
    if (key === 'location') return undefined;
    if (Object.is(value, -0)) return { number: '-0' };
    return typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))
      ? { number: String(value) }
      : value;
  });
}

/** What a term's value depends on. */
export interface Needs {
  readonly variables: ReadonlySet<string>;
  readonly step: boolean;
  /** The time at which its equation's instance was spawned. */
  readonly spawning: boolean;
}

const knownNeeds = new WeakMap<Term, Needs>();

export function needsOf(term: Term): Needs {
  let needs = knownNeeds.get(term);
  if (!needs) knownNeeds.set(term, (needs = findNeeds(term)));
  return needs;
}

function findNeeds(term: Term): Needs {
  const variables = new Set(term.kind === 'variable' ? [term.name] : []);
  const clock = term.kind === 'window' ? term.over : term;
  let step = 'target' in term || ['now', 'row', 'every'].includes(term.kind);
  let spawning = 'from' in clock && clock.from === 'spawn';
  childrenOf(term).forEach((child, place) => {
    const needs = needsOf(child);
    for (const name of needs.variables) if (!binds(term, child, place, name)) variables.add(name);
    step ||= needs.step;
    spawning ||= needs.spawning;
  });
  return { variables, step, spawning };
}

function binds(term: Term, child: Term, place: number, name: string): boolean {
  const isNamed = (each: { readonly name: string }): boolean => each.name === name;
  if (term.kind === 'lambda') return term.parameters.some(isNamed);
  if (term.kind === 'window' && term.over.kind === 'instances') {
    return child === term.over.filter && (term.over.parameters ?? []).some(isNamed);
  }
  if (term.kind !== 'let') return false;
  const first = term.bindings.findIndex(isNamed);
  return first >= 0 && (first < place || child.kind === 'lambda');
}
