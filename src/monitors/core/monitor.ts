// A specification at work: it takes the steps that events and timers call for, in the order of their times.

import type { Specification } from '../../plan/monitor/specification.js';
import { spend } from '../../values/effort.js';
import { OntideError } from '../../values/errors.js';
import type { Integer } from '../../values/value.js';
import { ValueFault } from '../data/fault.js';
import { isOrdered } from '../operations/operation.js';
import type { SavedOutcome } from './fault.js';
import { asFault, Fault, isTooDeep, MonitorError, restoreOutcome, saveOutcome } from './fault.js';
import { depthsOf } from './terms.js';
import type { Emit, Inputs, StepFunction } from './write/step.js';
import { writeStep } from './write/step.js';

export type { Emit, Inputs } from './write/step.js';

export interface SavedMonitor {
  readonly time: Integer;
  readonly variables: readonly SavedOutcome[];
  readonly parts: readonly unknown[];
}

const BEFORE_START = -1;

/** Why a monitor's state may not be fit to save, if so. */
export function obstacleToSaving(specification: Specification): OntideError | undefined {
  const depths = depthsOf(specification);
  const stream = specification.streams.find(({ type }, place) => depths[place] > 0 && !isOrdered(type));
  if (!stream) return undefined;
  const message = `${stream.name} keeps a function from one step to the next, which a checkpoint cannot hold`;
  return new OntideError('unsupported', message, stream.location);
}

export class Monitor {
  readonly #specification: Specification;
  readonly #code: StepFunction;
  readonly #isByTime: boolean;
  readonly #noInputs: Inputs;
  /** Of the last step. */
  #time: Integer = BEFORE_START;
  #due: Integer | undefined;
  /** What ended it, in the middle of a step. */
  #failure: Error | undefined;

  /** `emit` is given an output's place among the specification's. It must not call the monitor. */
  constructor(specification: Specification, emit: Emit) {
    this.#specification = specification;
    this.#code = writeStep(specification, emit);
    this.#isByTime = specification.stepping === 'time';
    this.#noInputs = specification.streams.filter(({ kind }) => kind === 'input').map(() => undefined);
    this.#due = this.#firstDue();
  }

  /** When the next step is due if no event comes. Advancing to it again and again crosses a long gap in slices. */
  get nextTimer(): Integer | undefined {
    return this.#due;
  }

  /** Takes a value or undefined for each input, in their order. Timers that are due earlier fire first. */
  step(time: Integer, inputs: Inputs): void {
    if (this.#isByTime ? time <= this.#time : time < this.#time || time < 0) this.#refuse(time);
    while (this.#due !== undefined && this.#due < time) this.#take(this.#due, this.#noInputs, true);
    this.#take(time, inputs, this.#isByTime);
  }

  /** Fires the timers that are due up to and including a time. */
  advance(time: Integer): void {
    while (this.#due !== undefined && this.#due <= time) this.#take(this.#due, this.#noInputs, true);
  }

  /** Plain data, which later steps leave alone. */
  save(): SavedMonitor {
    const obstacle = this.#failure ?? obstacleToSaving(this.#specification);
    if (obstacle) throw obstacle;
    const { get, parts } = this.#code;
    return { time: this.#time, variables: get().map(saveOutcome), parts: parts.map((part) => part.save()) };
  }

  /** Takes up what a monitor of the same specification saved. This one has taken no step. */
  restore({ time, variables, parts }: SavedMonitor): void {
    this.#code.set(variables.map(restoreOutcome));
    this.#code.parts.forEach((part, place) => part.restore(parts[place]));
    this.#time = time;
    this.#due = this.#firstDue();
  }

  held(): unknown {
    const variables = this.#code.get().filter((each) => !(each instanceof Fault));
    return [...variables, ...this.#code.parts];
  }

  #firstDue(): Integer | undefined {
    return this.#isByTime && this.#time === BEFORE_START ? 0 : this.#code.due();
  }

  #take(time: Integer, inputs: Inputs, isTimed: boolean): void {
    if (this.#failure) throw this.#failure;
    this.#time = time;
    spend(1);
    try {
      this.#due = this.#code.step(time, inputs, isTimed);
    } catch (caught) {
      throw (this.#failure = this.#explain(caught));
    }
  }

  #explain(caught: unknown): Error {
    const site = this.#code.site();
    if (caught instanceof Fault || caught instanceof ValueFault)
      return new MonitorError(asFault(caught, site), this.#time);
    return site && isTooDeep(caught)
      ? new MonitorError(new Fault('the recursion is too deep', site), this.#time)
      : (caught as Error);
  }

  #refuse(time: Integer): never {
    const bound = this.#time === BEFORE_START ? 'before its start' : `after one at ${this.#time}`;
    throw this.#failure ?? new OntideError('invalid', `a monitor cannot take a step at time ${time}, ${bound}`);
  }
}
