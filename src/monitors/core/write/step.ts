// A specification as one generated step function. A step ticks the clocks, works the streams out in their order,
// reports the outputs, sets the timers, closes instances, and then makes its events the past.

import type { Equation, Instances, Specification, Term, Timer } from '../../../plan/monitor/specification.js';
import { Code } from '../../../values/code.js';
import { OntideError } from '../../../values/errors.js';
import { addIntegers } from '../../../values/integer.js';
import type { Integer } from '../../../values/value.js';
import { fail } from '../../data/fault.js';
import type { MonitorRecord, MonitorValue } from '../../data/value.js';
import type { Outcome, Site } from '../fault.js';
import { isTooDeep } from '../fault.js';
import { orderStreams } from '../order.js';
import type { Family } from '../state/family.js';
import { ONLY } from '../state/family.js';
import type { Part } from '../state/part.js';
import { termsOf } from '../terms.js';
import { Layout } from './layout.js';
import { PickWriter } from './picks.js';
import { ReadWriter } from './reads.js';
import type { Scope } from './values.js';
import { withVariables } from './values.js';

export type Emit = (output: number, time: Integer, value: MonitorValue, parameters: MonitorRecord) => void;
export type Inputs = readonly (MonitorValue | undefined)[];

interface Generated {
  /** Timers fire only if it `isTimed`. Gives the next time at which one is due. */
  readonly step: (now: Integer, inputs: Inputs, isTimed: boolean) => Integer | undefined;
  readonly due: () => Integer | undefined;
  /** Where a fault that has just been thrown arose. */
  readonly site: () => Site;
  /** The variables that last from step to step. */
  readonly get: () => (Outcome | undefined)[];
  readonly set: (values: readonly (Outcome | undefined)[]) => void;
}

export interface StepFunction extends Generated {
  readonly parts: readonly Part[];
}

/** V8 does not optimise a function of more than 60 kB of bytecode, so a longer step is cut into pieces. */
const PIECE_LINES = 1200;

const NO_PARAMETERS: MonitorRecord = [];

function dueAfter(now: Integer, delay: Integer): Integer {
  return delay > 0 ? addIntegers(now, delay) : fail(`a delay must be above 0, but is ${delay}`);
}

export function writeStep(specification: Specification, emit: Emit): StepFunction {
  try {
    return new StepWriter(specification, emit).write();
  } catch (caught) {
    if (!isTooDeep(caught)) throw caught;
    const { location } = specification.streams[specification.outputs.at(0)?.stream ?? 0];
    throw new OntideError(
      'limit',
      'the specification is nested too deeply',
      location,
      'Give its parts names of their own.',
    );
  }
}

class StepWriter {
  readonly #code = new Code();
  readonly #specification: Specification;
  readonly #emit: Emit;
  readonly #layout: Layout;
  readonly #reads: ReadWriter;
  readonly #pieces: string[] = [];
  #pieceStart = 0;

  constructor(specification: Specification, emit: Emit) {
    this.#specification = specification;
    this.#emit = emit;
    this.#layout = new Layout(specification);
    this.#reads = new ReadWriter(this.#code, this.#layout);
  }

  write(): StepFunction {
    const code = this.#code;
    const { streams } = this.#specification;
    const { families, depths, parts } = this.#layout;
    const places = [...streams.keys()];
    const plain = places.filter((place) => !families.has(place));
    const timers = places.filter((place) => streams[place].kind === 'timer');

    const head = code.gap();
    code.line('function step(now, inputs, isTimed) {');
    const start = code.gap();
    places
      .filter((place) => streams[place].kind === 'input')
      .forEach((place, input) => code.line(`e${place} = inputs[${input}];`));
    for (const place of timers) code.line(`e${place} = isTimed && d${place} === now ? true : undefined;`);
    this.#inPieces(orderStreams(this.#specification), (place) => this.#equation(place));
    this.#inPieces([...this.#specification.outputs.keys()], (output) => this.#output(output));
    this.#inPieces(places, (place) => this.#afterwards(place));
    this.#inPieces(places, (place) => this.#commit(place));
    code.line(`return due(); }`);

    const { clocks } = this.#layout;
    const ticked = [...families.values()].filter(({ periods }) => periods.length > 0).map((each) => code.refer(each));
    const ticks = clocks.map((clock, i) => {
      const name = code.refer(clock);
      return `if ((c${i} = isTimed && ${name}.due === now)) ${name}.tick();`;
    });
    const passing = [...plain.map((place) => `e${place}`), ...clocks.map((_, i) => `c${i}`)];
    const pasts = plain.filter((place) => depths[place] > 0).map((place) => `p${place}`);
    const dues = timers.map((place) => `d${place}`);
    const lasting = [...pasts, ...dues].join(', ');
    const isWhole = this.#pieces.length === 0;
    const outer = ['site = 0', ...pasts, ...dues, ...this.#reads.values.constants, ...(isWhole ? [] : passing)];
    head(`var ${outer.join(', ')};`);
    const locals = isWhole && passing.length > 0 ? [`let ${passing.join(', ')};`] : [];
    start([...locals, ...ticks, ...ticked.map((family) => `if (isTimed) ${family}.tick(now);`)].join('\n'));

    code.line('function due() { let first, next;');
    for (const next of [...dues, ...[...clocks.map((each) => code.refer(each)), ...ticked].map((at) => `${at}.due`)]) {
      code.line(`if ((next = ${next}) !== undefined && (first === undefined || next < first)) first = next;`);
    }
    code.line('return first; }');
    const calls = ['step', ...this.#pieces].map((name) => `${name}(now, inputs, isTimed)`);
    code.line(`return { step: ${isWhole ? 'step' : `(now, inputs, isTimed) => (${calls.join(', ')})`}, due,`);
    code.line(`site: () => ${code.refer(this.#reads.values.sites)}[site],`);
    code.line(`get: () => [${lasting}], set(values) { [${lasting}] = values; } };`);

    streams.forEach((stream, place) => {
      const isThere = stream.kind === 'equation' && stream.instances && !stream.instances.spawn;
      if (isThere && stream.instances.parameters.length === 0) families.get(place)?.spawn(ONLY, NO_PARAMETERS, 0);
    });
    return { ...code.compile<() => Generated>('')(), parts };
  }

  #inPieces(items: readonly number[], write: (item: number) => void): void {
    for (const item of items) {
      if (this.#code.length - this.#pieceStart > PIECE_LINES) {
        const name = this.#code.fresh();
        this.#pieces.push(name);
        this.#code.line(`} function ${name}(now, inputs, isTimed) {`);
        this.#pieceStart = this.#code.length;
      }
      write(item);
    }
  }

  #scopeOf(place: number): Scope {
    const { name, location } = this.#specification.streams[place];
    return { site: { stream: name, location }, variables: new Map() };
  }

  #equation(place: number): void {
    const stream = this.#specification.streams[place];
    if (stream.kind !== 'equation') return;
    const terms = stream.cases.flatMap(({ when, value }) => [when, value]);
    const { instances } = stream;
    if (!instances) {
      this.#reads.prepare(terms, this.#scopeOf(place));
      this.#code.line(`e${place} = undefined;`);
      return this.#cases(stream, `e${place}`, this.#scopeOf(place), '');
    }
    const family = this.#layout.families.get(place) as Family;
    this.#spawn(instances, family, this.#scopeOf(place));
    const conditions = stream.cases.map(({ when }) => when);
    this.#forInstances(place, instances, terms, conditions, (scope) => {
      const { instance } = scope;
      this.#cases(stream, `${instance}.event`, scope, `${this.#code.refer(family.fired)}.push(${instance});`);
    });
  }

  #cases({ cases }: Equation, event: string, scope: Scope, then: string): void {
    const { values } = this.#reads;
    const label = this.#code.fresh();
    this.#code.line(`${label}: {`);
    for (const { when, value } of cases) {
      this.#code.line(`if (${values.value(when, scope)}) {`);
      values.assign(event, value, scope);
      this.#code.line(`${then} break ${label}; }`);
    }
    this.#code.line('}');
  }

  #spawn({ spawn }: Instances, family: Family, scope: Scope): void {
    if (!spawn) return;
    const code = this.#code;
    this.#reads.prepare([spawn.when, ...spawn.values], scope);
    code.line(`if (${this.#reads.values.value(spawn.when, scope)}) {`);
    const values = spawn.values.map((value) => this.#reads.values.value(value, scope));
    const key = this.#reads.key(values, spawn.values);
    code.line(
      `if (!${code.refer(family.byKey)}.has(${key})) ${code.refer(family)}.spawn(${key}, [${values.join()}], now); }`,
    );
  }

  #forInstances(
    place: number,
    { parameters }: Instances,
    terms: readonly Term[],
    conditions: readonly Term[],
    write: (scope: Scope) => void,
  ): void {
    const code = this.#code;
    const scope = this.#scopeOf(place);
    const picks = new PickWriter(code, this.#reads, this.#layout.families.get(place) as Family, parameters, scope);
    this.#reads.prepare(terms, scope, picks);
    picks.each(conditions, (instance) =>
      write({ ...withVariables(scope, parameters, (i) => `${instance}.parameters[${i}]`), instance }),
    );
  }

  #output(output: number): void {
    const code = this.#code;
    const { stream } = this.#specification.outputs[output];
    const mayBeFault = this.#layout.faulty.has(stream);
    this.#reads.eachEvent(stream, (text, instance) => {
      const value = this.#reads.values.checked({ text, mayBeFault }, this.#specification.streams[stream].type);
      const parameters = instance ? `${instance}.parameters` : code.refer(NO_PARAMETERS);
      code.line(`${code.refer(this.#emit)}(${output}, now, ${value}, ${parameters});`);
    });
  }

  #afterwards(place: number): void {
    const stream = this.#specification.streams[place];
    if (stream.kind === 'timer') return this.#setTimer(stream, place);
    if (stream.kind !== 'equation' || !stream.instances?.close) return;
    const { close } = stream.instances;
    const closing = this.#code.refer(this.#layout.families.get(place)?.closing);
    this.#forInstances(place, stream.instances, [close], [close], (scope) =>
      this.#code.line(`if (${this.#reads.values.value(close, scope)}) ${closing}.push(${scope.instance});`),
    );
  }

  #setTimer(timer: Timer, place: number): void {
    const code = this.#code;
    const { values } = this.#reads;
    const scope = this.#scopeOf(place);
    this.#reads.prepare(termsOf(timer), scope);
    code.line(`if (${values.value(timer.reset, scope)} || e${place} !== undefined) { d${place} = undefined;`);
    code.line(`if (${values.value(timer.when, scope)}) {`);
    const delay = values.value(timer.delay, scope);
    values.risk(scope);
    code.line(`d${place} = ${code.refer(dueAfter)}(now, ${delay}); } }`);
  }

  #commit(place: number): void {
    const code = this.#code;
    const { families, depths, rings } = this.#layout;
    if (families.has(place)) return code.line(`${code.refer(families.get(place))}.commit();`);
    if (depths[place] === 0) return;
    const push = rings.has(place) ? `${code.refer(rings.get(place))}.push(e${place});` : '';
    code.line(`if (e${place} !== undefined) { p${place} = e${place}; ${push} }`);
  }
}
