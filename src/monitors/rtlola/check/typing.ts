// What inference shares across a specification: named types, and the demands that must wait for others.

import { outgrown, roomFor } from '../../../values/growth.js';
import { choices, didYouMean } from '../../../values/suggest.js';
import type { TypeSyntax } from '../read/syntax.js';
import type { Place, Report } from '../report.js';
import type { Expression } from './checked.js';
import { NAMED_TYPES, isUnknown, known, open, optional, scalarOf, showType, unify, widens } from './types.js';
import type { Type } from './types.js';

const UNSUPPORTED_TYPES = /^(Bytes|U?Fixed[\d_]*|Vec[23]|Time|Duration)$/;

/** Tuples of tuples can double in size with each declaration. */
const MOST_PARTS = 1000;

export const DEFAULT_HINT = 'This may have no value. Give it one for that case: .defaults(to: …)';

/** The place of a field in a tuple, or in an optional one. Negative if there is none. */
export function fieldPlace(type: Type, field: string): number {
  const whole = known(type);
  if (whole.kind === 'optional') return fieldPlace(whole.of, field);
  if (whole.kind !== 'tuple') return -1;
  return /^\d+$/.test(field) && Number(field) < whole.items.length
    ? Number(field)
    : (whole.names?.indexOf(field) ?? -1);
}

function mismatchHint(found: Type, wanted: Type): string | undefined {
  if (known(found).kind === 'optional') return DEFAULT_HINT;
  const [from, to] = [scalarOf(found), scalarOf(wanted)];
  return from?.bits && to?.bits ? `Convert it: cast<${showType(from)}, ${showType(to)}>(…)` : undefined;
}

export class Typing {
  readonly report: Report;
  readonly #aliases = new Map(NAMED_TYPES);
  /** Fields of tuples whose types are not known yet. */
  #fields: { readonly tuple: Type; readonly field: string; readonly result: Type; readonly at: Place }[] = [];
  readonly #lastChecks: (() => void)[] = [];
  #expressions = 0;

  constructor(report: Report) {
    this.report = report;
  }

  alias(name: string, syntax: TypeSyntax, at: Place): void {
    if (this.#aliases.has(name)) throw this.report.error('invalid', `there is already a type ${name}`, at);
    this.#aliases.set(name, this.bounded(this.read(syntax), at));
  }

  read(syntax: TypeSyntax | undefined): Type {
    if (!syntax) return open();
    if (syntax.kind === 'optional') return optional(this.read(syntax.of));
    if (syntax.kind === 'tuple') {
      return { kind: 'tuple', items: syntax.items.map((item) => this.read(item)), names: syntax.names };
    }
    const { name } = syntax;
    const type = name === '_' ? open() : this.#aliases.get(name);
    if (type) return type;
    if (UNSUPPORTED_TYPES.test(name))
      throw this.report.error('unsupported', `the type ${name} is not supported`, syntax);
    const hint = didYouMean(name, this.#aliases.keys()) ?? 'Types include Bool, Int64, UInt64, Float64 and String.';
    throw this.report.error('unknown', `unknown type ${name}`, syntax, hint);
  }

  countExpression(at: Place): void {
    const { source } = this.report;
    // `delta` reads its stream twice, so nested ones double.
    if (++this.#expressions > roomFor(source, 'operations')) {
      throw outgrown(
        source,
        'operations',
        'this expands to',
        'Give its parts names of their own',
        this.report.locate(at),
      );
    }
  }

  bounded(type: Type, at: Place): Type {
    const parts = [type];
    for (const part of parts) {
      const whole = known(part);
      if (whole.kind === 'tuple') parts.push(...whole.items);
      else if (whole.kind === 'optional') parts.push(whole.of);
      if (parts.length > MOST_PARTS) throw this.report.error('limit', `this has more than ${MOST_PARTS} fields`, at);
    }
    return type;
  }

  expect<Found extends Pick<Expression, 'type' | 'offset'>>(found: Found, wanted: Type, role: string): Found {
    if (unify(this.bounded(found.type, found), wanted) || widens(found.type, wanted)) return found;
    const message = `${role} must be ${showType(wanted)}, but this is ${showType(found.type)}`;
    throw this.report.error('invalid', message, found, mismatchHint(found.type, wanted));
  }

  /** A field of an optional tuple is optional. */
  field(tuple: Type, field: string, at: Place): Type {
    const whole = known(tuple);
    if (whole.kind === 'optional') return optional(this.field(whole.of, field, at));
    if (isUnknown(whole)) {
      const result = open();
      this.#fields.push({ tuple, field, result, at });
      return result;
    }
    const place = fieldPlace(whole, field);
    if (whole.kind === 'tuple' && place >= 0) return whole.items[place];
    const fields = whole.kind === 'tuple' ? (whole.names ?? whole.items.map((_, i) => String(i))) : undefined;
    const hint = fields
      ? choices('It has', field, fields)
      : /^\d/.test(field)
        ? undefined
        : `A method needs brackets: .${field}()`;
    throw this.report.error('invalid', `${showType(whole)} has no field ${field}`, at, hint);
  }

  /** Puts a check off until all types are inferred. */
  atLast(check: () => void): void {
    this.#lastChecks.push(check);
  }

  finish(): void {
    while (this.#fields.length > 0) {
      const waiting = this.#fields;
      if (waiting.every(({ tuple }) => isUnknown(tuple))) {
        throw this.report.error('invalid', 'the type of this tuple is not known', waiting[0].at, 'Declare its type.');
      }
      this.#fields = [];
      for (const { tuple, field, result, at } of waiting) {
        this.expect({ type: this.field(tuple, field, at), offset: at.offset }, result, `the field ${field}`);
      }
    }
    for (const check of this.#lastChecks) check();
  }
}
