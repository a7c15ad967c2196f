// Streams that the front end adds beside another, with the same instances and an event for each of its events.

import type { Aggregation, Equation, Stream as CoreStream, Target, Term } from '../../../plan/monitor/specification.js';
import { BOOL, FLOAT, INT } from '../../../plan/monitor/types.js';
import type { MonitorType } from '../../../plan/monitor/types.js';
import type { Stream } from '../check/checked.js';
import { monitorType, rangeOf } from '../check/types.js';
import { asOption, call, choose, constant, has, ranged, read } from '../../core/build.js';

interface Companion {
  readonly of: Stream;
  readonly target: Target;
  readonly value: Term;
}

/** The operation that takes in one more event, and the result over no events. */
const FOLDS: Partial<Record<Aggregation, readonly [operation: string, neutral?: number | boolean]>> = {
  count: ['add', 0],
  sum: ['add', 0],
  product: ['multiply', 1],
  exists: ['or', false],
  forall: ['and', true],
  min: ['min'],
  max: ['max'],
};

export class Companions {
  readonly #first: number;
  readonly #places = new Map<string, number>();
  readonly #made: Companion[] = [];

  /** They come after the declared streams. */
  constructor(declared: number) {
    this.#first = declared;
  }

  /** 1.0 where a stream is true, and 0.0 where it is false. */
  indicator(of: Stream): number {
    return this.#add(of, of.index, 'indicator', (source) =>
      choose(read(source, 0, BOOL), constant(1, FLOAT), constant(0, FLOAT)),
    );
  }

  /** `target` is `of` or its indicator. */
  overAllEvents(of: Stream, target: Target, using: Aggregation, type: MonitorType): Term {
    const content = type.kind === 'option' ? type.of : type;
    const isThere = has(target, 'latest');
    const total = (by: Aggregation, its: MonitorType): Term =>
      read({ ...target, stream: this.#fold(of, target.stream, by, its) }, 'latest', its);
    const neutral = FOLDS[using]?.[1];
    if (neutral !== undefined) return choose(isThere, total(using, type), constant(neutral, type));
    if (using !== 'avg') {
      return asOption({
        bindings: [],
        isThere,
        value: using === 'last' ? read(target, 'latest', content) : total(using, content),
      });
    }
    const count = total('count', INT);
    const divisor = content.kind === 'float' ? call('intToFloat', FLOAT, count) : count;
    return asOption({ bindings: [], isThere, value: call('divide', content, total('sum', content), divisor) });
  }

  equations(declared: readonly CoreStream[]): Equation[] {
    return this.#made.map(({ of, target, value }) => {
      const { name, location, ...rest } = declared[of.index];
      const instances = rest.kind === 'equation' ? rest.instances : undefined;
      const cases = [{ when: has(target, 0), value }];
      return {
        kind: 'equation',
        name,
        isHelper: true,
        type: value.type,
        location,
        cases,
        ...(instances && { instances }),
      };
    });
  }

  #fold(of: Stream, source: number, using: Aggregation, type: MonitorType): number {
    return this.#add(of, source, using, (target, self) => {
      const next = using === 'count' ? constant(1, INT) : read(target, 0, type);
      const folded = call(FOLDS[using]![0], type, read(self, 1, type), next);
      return choose(has(self, 1), using === 'product' ? ranged('wrap', folded, rangeOf(of.type, 64)) : folded, next);
    });
  }

  #add(of: Stream, source: number, purpose: string, value: (source: Target, self: Target) => Term): number {
    const key = `${purpose} ${source}`;
    let place = this.#places.get(key);
    if (place === undefined) {
      place = this.#first + this.#made.length;
      const values = of.parameters.map(({ name, type }): Term => ({ kind: 'variable', name, type: monitorType(type) }));
      const instance = values.length > 0 ? { values } : {};
      const target = { stream: source, ...instance };
      this.#made.push({ of, target, value: value(target, { stream: place, ...instance }) });
      this.#places.set(key, place);
    }
    return place;
  }
}
