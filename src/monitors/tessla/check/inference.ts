// Fits arguments to parameters: it infers type arguments, lifts functions to streams and makes signals of values.

import { choices } from '../../../values/suggest.js';
import type { Place } from '../place.js';
import { faultAt } from '../place.js';
import type { Name } from '../read/syntax.js';
import type { Code, Given } from './program.js';
import { countedOrNo } from './scope.js';
import type { FunctionType, Type, Unknown } from './types.js';
import { elementOf, eventsOf, holds, holdsStream, known, showType, substitute, unify } from './types.js';

export interface CheckedArgument {
  readonly name?: Name;
  readonly code: Code;
}

export const variable = (of: Given): Code => ({ kind: 'variable', of, type: of.type, at: of.at });

function labelOf(code: Code): string {
  if (code.kind === 'instance') return labelOf(code.of);
  return code.kind === 'variable' ? code.of.name : 'this function';
}

/** The inference within one definition or output. */
export class Inference {
  readonly #open: { unknown: Unknown; of: Code }[] = [];

  /** Gives a generic function its type arguments, which are inferred unless they are written. */
  instantiate(code: Code, written?: readonly Type[]): Code {
    const type = known(code.type);
    const typeParameters = type.kind === 'function' ? type.typeParameters : [];
    if (written && written.length !== typeParameters.length) {
      const takes = countedOrNo(typeParameters.length, 'type argument');
      throw faultAt(code.at, 'invalid', `${labelOf(code)} takes ${takes}, but has ${written.length}`);
    }
    if (type.kind !== 'function' || typeParameters.length === 0) return code;
    const types = written ?? typeParameters.map(({ name }) => this.#unknown(name, code));
    const substitution = new Map(typeParameters.map((each, index) => [each, types[index]]));
    const instance = substitute({ ...type, typeParameters: [] }, substitution);
    return { kind: 'instance', of: code, types, type: instance, at: code.at };
  }

  #unknown(name: string, of: Code): Unknown {
    const unknown: Unknown = { kind: 'unknown', name };
    this.#open.push({ unknown, of });
    return unknown;
  }

  finish(): void {
    const open = this.#open.find(({ unknown }) => holds(unknown, ({ kind }) => kind === 'unknown'));
    if (!open) return;
    const label = labelOf(open.of);
    const message = `the type argument ${open.unknown.name} of ${label} cannot be inferred`;
    throw faultAt(open.of.at, 'invalid', message, `Write it out, as in ${label}[…].`);
  }

  /** `sign` is the operator, if the call was written as one. */
  call(target: Code, given: readonly CheckedArgument[], at: Place, sign?: string): Code {
    const callee = this.instantiate(target);
    const type = known(callee.type);
    if (type.kind !== 'function') {
      const label = target.kind === 'variable' ? target.of.name : 'this';
      throw faultAt(at, 'invalid', `${label} is not a function: its type is ${showType(type)}`);
    }
    const label = sign ?? labelOf(callee);
    const ordered = inOrder(given, type, label, at);
    const isLifted = type.isLiftable === true && ordered.some((arg) => elementOf(arg.type));
    const args = ordered.map((arg, index) => {
      const wanted = type.parameters[index];
      const fitted = this.fit(arg, isLifted && elementOf(arg.type) ? eventsOf(wanted) : wanted);
      if (fitted) return fitted;
      const name = sign === undefined ? type.names?.[index] : undefined;
      const message = `${label} needs ${showType(wanted)}${name ? ` for ${name}` : ''}, but this is ${showType(arg.type)}`;
      throw faultAt(arg.at, 'invalid', message, hintFor(arg.type, wanted, label, sign));
    });
    return { kind: 'call', callee, args, isLifted, type: isLifted ? eventsOf(type.result) : type.result, at };
  }

  expect(code: Code, wanted: Type): Code {
    const fitted = this.fit(code, wanted);
    if (fitted) return fitted;
    throw faultAt(code.at, 'invalid', `expected ${showType(wanted)}, but this is ${showType(code.type)}`);
  }

  /** The code as one of the wanted type, if it is that or can be made so. */
  fit(given: Code, target: Type): Code | undefined {
    const code = this.instantiate(given);
    const [type, wanted] = [known(code.type), known(target)];
    const { at } = code;
    const element = elementOf(wanted);
    if (element && !elementOf(type)) {
      return !holdsStream(type) && unify(element, type) ? { kind: 'signal', value: code, type: wanted, at } : undefined;
    }
    if (type.kind === 'function' && wanted.kind === 'function' && !holdsStream(type)) {
      const isOnStreams = wanted.parameters.some(elementOf) && wanted.parameters.length === type.parameters.length;
      if (isOnStreams) return this.#lifted(code, type, wanted);
    }
    if (type.kind === 'record' && wanted.kind === 'record' && holdsStream(wanted)) {
      const members = new Map<string, Code>();
      for (const [name, member] of type.members) {
        const other = wanted.members.get(name);
        const fitted = other && this.fit({ kind: 'member', of: code, name, type: member, at }, other);
        if (!fitted) return undefined;
        members.set(name, fitted);
      }
      return members.size === wanted.members.size ? { kind: 'record', members, type: wanted, at } : undefined;
    }
    return unify(wanted, type) ? code : undefined;
  }

  #lifted(callee: Code, type: FunctionType, wanted: FunctionType): Code | undefined {
    const { at } = callee;
    const fits = wanted.parameters.every((each, index) => unify(elementOf(each) ?? each, type.parameters[index]));
    if (!fits || !unify(wanted.result, eventsOf(type.result))) return undefined;
    const parameters = wanted.parameters.map((each): Given => ({ kind: 'given', name: '_', type: each, at }));
    const body: Code = {
      kind: 'call',
      callee,
      args: parameters.map(variable),
      isLifted: true,
      type: wanted.result,
      at,
    };
    return { kind: 'function', parameters, body, type: wanted, at };
  }
}

function inOrder(given: readonly CheckedArgument[], type: FunctionType, label: string, at: Place): Code[] {
  const { parameters, names = [] } = type;
  const ordered = new Map<number, Code>();
  given.forEach(({ name, code }, position) => {
    if (!name && given[position - 1]?.name) {
      throw faultAt(code.at, 'invalid', 'an argument without a name cannot follow one with a name');
    }
    const index = name ? names.indexOf(name.text) : position;
    if (name && index < 0) {
      throw faultAt(name.at, 'unknown', `${label} has no parameter ${name.text}`, choices('It has', name.text, names));
    }
    if (name && ordered.has(index)) throw faultAt(name.at, 'invalid', `${name.text} is given twice`);
    ordered.set(index, code);
  });
  if (given.length !== parameters.length) {
    const list = parameters.map((each, index) => (names[index] ? `${names[index]}: ` : '') + showType(each));
    const message = `${label} takes ${countedOrNo(parameters.length, 'argument')}, but has ${given.length}`;
    throw faultAt(at, 'invalid', message, list.length > 0 ? `It takes (${list.join(', ')}).` : undefined);
  }
  return [...ordered].sort(([a], [b]) => a - b).map(([, code]) => code);
}

function hintFor(found: Type, wanted: Type, label: string, sign?: string): string | undefined {
  const [has, needs] = [found, wanted].map((type) => showType(elementOf(type) ?? type));
  if (has === 'Float' && needs === 'Int') {
    return /^(?:[-+*/]|[<>]=?)$/.test(sign ?? '') ? `The operator for floats is ${sign}. with its dot.` : undefined;
  }
  if (has === 'Int' && needs === 'Float') return 'Write a float as in 1.0, or convert with intToFloat.';
  if (has === 'String' && sign === '+') return 'Join strings as in "$a$b", or with String.concat.';
  if (has !== needs || !elementOf(found)) return undefined;
  if (label === 'default') return 'To start with the first event of a stream, use defaultFrom.';
  return `It must be a constant, unless ${label} is a function of values that is defined with "liftable def".`;
}
