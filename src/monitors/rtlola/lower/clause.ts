// Lowers the pacing and the expressions of one clause to terms.

import type { Binding, Target, Term, Variable, WindowTerm } from '../../../plan/monitor/specification.js';
import { BOOL } from '../../../plan/monitor/types.js';
import type { MonitorType } from '../../../plan/monitor/types.js';
import { unreachable } from '../../../values/errors.js';
import { toInteger } from '../../../values/integer.js';
import { TRUE } from '../../core/terms.js';
import { evalsOf, holdsItself } from '../check/checked.js';
import type { Access, Clause, Expression, Parameter, Window } from '../check/checked.js';
import { known, monitorType, rangeOf } from '../check/types.js';
import { fieldPlace } from '../check/typing.js';
import type { PacingOf } from '../pacing/infer.js';
import type { Clock } from '../pacing/pacing.js';
import type { Report } from '../report.js';
import type { Companions } from './companions.js';
import { lowerOperation } from './operations.js';
import { allOf, anyOf, asOption, call, choose, constant, field, has, ranged, read, within } from '../../core/build.js';
import type { Maybe } from '../../core/build.js';

export interface Lowering {
  readonly pacingOf: PacingOf;
  readonly companions: Companions;
  readonly report: Report;
}

export const variableOf = ({ name, type }: Parameter): Variable => ({ name, type: monitorType(type) });

const originOf = ({ isLocal }: Clock): 'spawn' | 'origin' => (isLocal ? 'spawn' : 'origin');

export class ClauseLowering {
  readonly #clause: Clause;
  readonly #lowering: Lowering;
  /** Within a condition, what the innermost test must find before it reads. A test of a missing value is false. */
  #guards: Term[] | undefined;
  #names = 0;

  constructor(clause: Clause, lowering: Lowering) {
    this.#clause = clause;
    this.#lowering = lowering;
  }

  /** Whether the clause is due, and its condition holds. */
  when(): Term {
    const { when } = this.#clause;
    const pacing = this.#lowering.pacingOf(this.#clause);
    const due: Term[] =
      pacing.kind === 'clock'
        ? [{ kind: 'every', period: pacing.period, from: originOf(pacing), type: BOOL }]
        : pacing.groups.map((group) => anyOf(group.map(({ index }) => has({ stream: index }, 0))));
    if (due.length === 0) due.push({ kind: 'row', type: BOOL });
    this.#guards = [];
    const condition = when ? this.#lower(when) : TRUE;
    this.#guards = undefined;
    return allOf([...due, condition]);
  }

  values(): Term[] {
    return this.#clause.values.map((value) => this.#lower(value));
  }

  #lower(expression: Expression): Term {
    const outer = this.#guards;
    if (!outer || monitorType(expression.type).kind !== 'bool') return this.#term(expression);
    const guards: Term[] = (this.#guards = []);
    const test = this.#term(expression);
    this.#guards = outer;
    return allOf([...guards, test]);
  }

  #term(expression: Expression): Term {
    const type = monitorType(expression.type);
    switch (expression.kind) {
      case 'literal':
        return constant(expression.value, type);
      case 'number':
        return constant(type.kind === 'int' ? toInteger(BigInt(expression.digits)) : Number(expression.digits), type);
      case 'parameter':
        return { kind: 'variable', name: expression.parameter.name, type };
      case 'field': {
        const [tuple] = expression.args;
        if (known(tuple.type).kind === 'optional') return asOption(this.#maybe(expression));
        return field(this.#lower(tuple), fieldPlace(tuple.type, expression.field));
      }
      case 'operation': {
        const { name, args } = expression;
        if (name !== 'defaults')
          return lowerOperation(
            expression,
            args.map((arg) => this.#lower(arg)),
            this.#lowering.report,
          );
        if (known(args[0].type).kind !== 'optional') return this.#lower(args[0]);
        const { bindings, isThere, value } = this.#maybe(args[0]);
        return within(bindings, choose(isThere, value, this.#lower(args[1])));
      }
      case 'access':
        return this.#access(expression, type);
      default:
        return unreachable(expression);
    }
  }

  #access(access: Access, type: MonitorType): Term {
    const { how, stream } = access;
    if (how.kind === 'hold' || how.kind === 'get' || how.kind === 'past') return asOption(this.#maybe(access));
    const target = this.#target(access, (value) => value);
    if (how.kind === 'window') return this.#window(access, how, target, type);
    if (how.kind === 'fresh') return has(target, 0);
    const isSure = stream.clauses.every(({ kind }) => kind === 'eval') && evalsOf(stream).every(({ when }) => !when);
    const back = this.#clause.kind === 'close' && !isSure ? 'latest' : 0;
    if (!isSure) this.#guards?.push(has(target, back));
    return read(target, back, type);
  }

  #target({ stream, args }: Access, share: (value: Term) => Term): Target {
    return { stream: stream.index, ...(args.length > 0 && { values: args.map((arg) => share(this.#lower(arg))) }) };
  }

  /** For an expression whose type is optional. */
  #maybe(expression: Expression): Maybe {
    const bindings: Binding[] = [];
    const share = (value: Term): Term => {
      if (value.kind === 'constant' || value.kind === 'variable') return value;
      const name = `#${this.#names++}`;
      bindings.push({ name, value });
      return { kind: 'variable', name, type: value.type };
    };
    if (expression.kind === 'field' && known(expression.args[0].type).kind === 'optional') {
      const tuple = this.#maybe(expression.args[0]);
      return { ...tuple, value: field(tuple.value, fieldPlace(expression.args[0].type, expression.field)) };
    }
    const back = expression.kind === 'access' ? this.#back(expression) : undefined;
    if (expression.kind === 'access' && back !== undefined) {
      const target = this.#target(expression, share);
      return { bindings, isThere: has(target, back), value: read(target, back, monitorType(expression.stream.type)) };
    }
    const option = share(this.#lower(expression));
    const content = 'of' in option.type ? option.type.of : option.type;
    return { bindings, isThere: call('isSome', BOOL, option), value: call('getSome', content, option) };
  }

  #back(access: Access): number | 'latest' | undefined {
    const { how, stream } = access;
    if (how.kind === 'past') return how.back;
    if (how.kind !== 'hold') return how.kind === 'get' ? 0 : undefined;
    // Rows and ticks are separate steps. So a hold across them waits for nothing, and may close a circle.
    const { pacingOf } = this.#lowering;
    return pacingOf(stream).kind !== pacingOf(this.#clause).kind || holdsItself(access, this.#clause) ? 1 : 'latest';
  }

  #window(access: Access, { using, percent, whole, over }: Window, written: Target, type: MonitorType): Term {
    const { companions } = this.#lowering;
    const source = using === 'ratio' ? companions.indicator(access.stream) : access.stream.index;
    const aggregation = using === 'ratio' ? 'avg' : using;
    const target = { ...written, stream: source };
    const result: Term =
      over.kind === 'ever'
        ? companions.overAllEvents(access.stream, target, aggregation, type)
        : { kind: 'window', target, using: aggregation, percent, whole, over: this.#span(over), type };
    return using === 'sum' || using === 'product' ? ranged('wrap', result, rangeOf(access.type, 64)) : result;
  }

  #span(over: Exclude<Window['over'], { kind: 'ever' }>): WindowTerm['over'] {
    if (over.kind === 'count') return over;
    if (over.kind === 'time') {
      const clock = this.#lowering.pacingOf(this.#clause) as Clock;
      return { ...over, period: clock.period, from: originOf(clock) };
    }
    const { kind, fresh, filter } = over;
    return filter
      ? { kind, fresh, parameters: filter.parameters.map(variableOf), filter: this.#lower(filter.test) }
      : { kind, fresh };
  }
}
