// The terms that read streams, clocks and windows, as JavaScript.

import type { InstanceSpan, StreamTerm, Target, Term, TimeSpan } from '../../../plan/monitor/specification.js';
import type { Code } from '../../../values/code.js';
import { OntideError, unreachable } from '../../../values/errors.js';
import { keyOf } from '../../data/plain.js';
import { isPrimitive } from '../../data/value.js';
import { Aggregator } from '../state/aggregator.js';
import type { Family } from '../state/family.js';
import { ONLY } from '../state/family.js';
import { CountWindows, TimeWindows } from '../state/windows.js';
import type { TermOf } from '../terms.js';
import { subterms, termKey } from '../terms.js';
import type { Layout } from './layout.js';
import { placeOfPeriod } from './layout.js';
import type { Held, Scope } from './values.js';
import { ValueWriter, withVariables } from './values.js';

type Window = TermOf<'window'>;

/** Goes through the instances of the reader that may read a window over the instance `target`. */
export type ReaderLoop = (term: Window, target: string | undefined, write: (reader: string) => void) => void;

export class ReadWriter {
  readonly values: ValueWriter;
  readonly #code: Code;
  readonly #layout: Layout;
  /** The stream whose instances the terms being written belong to. */
  #family: Family | undefined;
  /** Where each of their windows is, by its spelling. */
  readonly #windows = new Map<string, (instance?: string) => string>();

  constructor(code: Code, layout: Layout) {
    this.#code = code;
    this.#layout = layout;
    this.values = new ValueWriter(code, (term, scope) => this.#read(term, scope));
  }

  /** Comes before terms are written. It makes their windows, and feeds them this step's events. */
  prepare(terms: readonly Term[], scope: Scope, reader?: { family: Family; loop: ReaderLoop }): void {
    this.#family = reader?.family;
    this.#windows.clear();
    for (const term of subterms(terms)) {
      if (term.kind === 'every' && term.period.units < term.period.per) {
        throw new OntideError('invalid', 'a period is shorter than the unit of time', scope.site.location);
      }
      if (term.kind !== 'window' || term.over.kind === 'instances' || this.#windows.has(termKey(term))) continue;
      const isLocal = reader && term.over.kind === 'time' && term.over.from === 'spawn';
      const place = isLocal ? this.#localWindows(term, term.over, reader.family) : this.#sharedWindows(term);
      this.#windows.set(termKey(term), place);
      if (term.using === 'product') this.values.risk(scope);
      this.eachEvent(term.target.stream, (event, target) => {
        const feed = (instance?: string): void =>
          this.#code.line(`${place(instance)}.feed(${target ? `${target}.key` : ONLY}, ${event}, now);`);
        if (isLocal) reader.loop(term, target, feed);
        else feed();
      });
    }
  }

  /** Writes something for each event that a stream has in this step. */
  eachEvent(stream: number, write: (event: string, instance?: string) => void): void {
    const code = this.#code;
    const family = this.#layout.families.get(stream);
    if (family) {
      const instance = code.fresh();
      code.line(`for (const ${instance} of ${code.refer(family.fired)}) {`);
      write(code.define(`${instance}.event`), instance);
    } else {
      code.line(`if (e${stream} !== undefined) {`);
      write(`e${stream}`);
    }
    code.line('}');
  }

  /** What `keyFor` gives for these values. */
  key(values: readonly string[], typed: readonly Pick<Term, 'type'>[]): string {
    if (values.length === 0) return String(ONLY);
    if (values.length === 1 && isPrimitive(typed[0].type)) return values[0];
    return this.#code.define(`${this.#code.refer(keyOf)}(${values.length === 1 ? values[0] : `[${values.join()}]`})`);
  }

  #keyOf({ values = [] }: Target, scope: Scope): string {
    const texts = values.map((value) => this.values.value(value, scope));
    return this.key(texts, values);
  }

  #read(term: Term & StreamTerm, scope: Scope): Held {
    switch (term.kind) {
      case 'now':
        return { text: 'now' };
      case 'row':
        return { text: '(!isTimed)' };
      case 'every': {
        if (term.from === 'origin' || !this.#family) return { text: this.#layout.tickOf(term.period) };
        const place = placeOfPeriod(this.#family.periods, term.period);
        return { text: this.#code.define(`${scope.instance}.clocks[${place}].isTicking`) };
      }
      case 'has':
        return { text: this.#code.define(`${this.#event(term.target, term.back, scope)} !== undefined`) };
      case 'read': {
        const text = this.#code.define(this.#event(term.target, term.back, scope));
        return { text, mayBeFault: this.#layout.faulty.has(term.target.stream) };
      }
      case 'window':
        return { text: this.#window(term, scope), mayBeFault: this.#layout.faulty.has(term.target.stream) };
      default:
        return unreachable(term);
    }
  }

  #event(target: Target, back: number | 'latest', scope: Scope): string {
    const code = this.#code;
    const { stream } = target;
    const family = this.#layout.families.get(stream);
    const instance = family && this.#instance(family, target, scope);
    const [event, last] = instance ? [`${instance}?.event`, `${instance}?.last`] : [`e${stream}`, `p${stream}`];
    if (back === 'latest') return `(${event} !== undefined ? ${event} : ${last})`;
    if (back <= 1) return back === 0 ? event : last;
    return `${instance ? `${instance}?.ring` : code.refer(this.#layout.rings.get(stream))}.at(${Number(back)})`;
  }

  #instance(family: Family, target: Target, scope: Scope): string {
    const isOwn = (value: Term, place: number): boolean =>
      value.kind === 'variable' && scope.variables.get(value.name)?.text === `${scope.instance}.parameters[${place}]`;
    if (scope.instance && family === this.#family && (target.values ?? []).every(isOwn)) return scope.instance;
    return this.#code.define(`${this.#code.refer(family.byKey)}.get(${this.#keyOf(target, scope)})`);
  }

  #window(term: Window, scope: Scope): string {
    if (term.over.kind === 'instances') return this.#acrossInstances(term, term.over, scope);
    const place = this.#windows.get(termKey(term)) as (instance?: string) => string;
    const key = this.#keyOf(term.target, scope);
    if (term.using === 'product') this.values.risk(scope);
    return this.#code.define(`${place(scope.instance)}.read(${key}, now)`);
  }

  #acrossInstances(term: Window, { fresh, parameters = [], filter }: InstanceSpan, scope: Scope): string {
    const code = this.#code;
    const family = this.#layout.families.get(term.target.stream);
    if (!family) throw new OntideError('invalid', 'only a stream with parameters has instances', scope.site.location);
    const aggregator = code.refer(this.#aggregator(term));
    const [summary, instance] = [code.fresh(), code.fresh()];
    const instances = fresh ? code.refer(family.fired) : `${code.refer(family.byKey)}.values()`;
    code.line(`let ${summary}; for (const ${instance} of ${instances}) {`);
    const event = code.define(`${instance}.event !== undefined ? ${instance}.event : ${instance}.last`);
    code.line(`if (${event} === undefined) continue;`);
    if (filter) {
      const inner = withVariables(scope, parameters, (place) => code.define(`${instance}.parameters[${place}]`));
      code.line(`if (!${this.values.value(filter, inner)}) continue;`);
    }
    if (term.using === 'product') this.values.risk(scope);
    code.line(`${summary} = ${aggregator}.add(${summary}, ${event}, now, ${instance}.parameters); }`);
    return code.define(`${aggregator}.result(${summary}, true)`);
  }

  #aggregator(term: Window): Aggregator {
    return new Aggregator(term, this.#layout.specification.unit ?? 1);
  }

  #sharedWindows(term: Window): () => string {
    const { over, target } = term;
    let windows: TimeWindows | CountWindows;
    if (over.kind === 'count') {
      windows = new CountWindows(this.#aggregator(term), over);
      this.#layout.families.get(target.stream)?.countWindows.push(windows);
    } else windows = new TimeWindows(this.#aggregator(term), over as TimeSpan, 0);
    const name = this.#code.refer(this.#layout.keep(windows));
    return () => name;
  }

  #localWindows(term: Window, span: TimeSpan, reader: Family): (instance?: string) => string {
    const aggregator = this.#aggregator(term);
    const place = reader.windowMakers.push((start) => new TimeWindows(aggregator, span, start)) - 1;
    return (instance) => `${instance}.windows[${place}]`;
  }
}
