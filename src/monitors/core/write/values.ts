// Terms as JavaScript statements. A fault is thrown, and caught only where it becomes a variable's or an event's value.

import type { Binding, StreamTerm, Term } from '../../../plan/monitor/specification.js';
import type { MonitorType } from '../../../plan/monitor/types.js';
import type { Code } from '../../../values/code.js';
import { spend } from '../../../values/effort.js';
import type { Location } from '../../../values/errors.js';
import { OntideError } from '../../../values/errors.js';
import { showType } from '../../data/show.js';
import { operationFor } from '../../operations/index.js';
import type { Site } from '../fault.js';
import { asFault, Fault, TooDeep } from '../fault.js';
import type { TermOf } from '../terms.js';
import { needsOf, subterms } from '../terms.js';

/** Calls of a function by itself that need no stack. A recursion with no end must not hold up a server. */
const MOST_TAIL_CALLS = 1_000_000;

/** A name, a literal or a part of a named array, which can be repeated. */
export interface Held {
  readonly text: string;
  readonly mayBeFault?: boolean;
  /** Its text is a call that gives the value. */
  readonly isLazy?: boolean;
}

export interface Scope {
  readonly site: Site;
  readonly variables: ReadonlyMap<string, Held>;
  /** The instance whose equation this is. */
  readonly instance?: string;
  readonly isInFunction?: boolean;
  /** It is worked out once for the whole run. */
  readonly isConstant?: boolean;
}

export type StreamReader = (term: Term & StreamTerm, scope: Scope) => Held;

export function withVariables(
  scope: Scope,
  named: readonly { name: string }[],
  text: (place: number) => string,
): Scope {
  const added = named.map(({ name }, place): [string, Held] => [name, { text: text(place) }]);
  return { ...scope, variables: new Map([...scope.variables, ...added]) };
}

export class ValueWriter {
  /** The generated variable `site` is the place here of what may fail next. */
  readonly sites: Site[] = [];
  /** The variables that hold constants from step to step. */
  readonly constants: string[] = [];
  readonly #code: Code;
  readonly #readStream: StreamReader;
  /** How many statements that may throw have been written, outside those that catch. */
  #risks = 0;

  constructor(code: Code, readStream: StreamReader) {
    this.#code = code;
    this.#readStream = readStream;
  }

  /** Writes what works a term out, or throws its fault. */
  value(term: Term, scope: Scope): string {
    return this.checked(this.#held(term, scope), term.type);
  }

  checked({ text, mayBeFault }: Held, { kind }: MonitorType): string {
    if (!mayBeFault) return text;
    const isScalar = ['unit', 'bool', 'int', 'float', 'string'].includes(kind);
    const test = isScalar ? `typeof ${text} === 'object'` : `${text} instanceof ${this.#code.refer(Fault)}`;
    this.#code.line(`if (${test}) throw ${text};`);
    this.#risks++;
    return text;
  }

  /** Assigns a term's value or else its fault, and tells whether it can be a fault. */
  assign(name: string, term: Term, scope: Scope): boolean {
    const code = this.#code;
    const risks = this.#risks;
    const opening = code.gap();
    const { text, mayBeFault = false } = this.#held(term, scope);
    code.line(`${name} = ${text};`);
    if (this.#risks === risks) return mayBeFault;
    this.#risks = risks;
    opening('try {');
    code.line(`} catch (caught) { ${name} = ${code.refer(asFault)}(caught, ${code.refer(this.sites)}[site]); }`);
    return true;
  }

  /** Says that what comes next may throw. */
  risk({ site }: Scope, location: Location = site.location): void {
    this.#code.line(`site = ${this.sites.push({ stream: site.stream, location }) - 1};`);
    this.#risks++;
  }

  #held(term: Term, scope: Scope): Held {
    const code = this.#code;
    if (!scope.isConstant && isWorthKeeping(term)) return this.#kept(term, scope);
    switch (term.kind) {
      case 'constant':
        return { text: this.#literal(term.value) };
      case 'variable': {
        const held = scope.variables.get(term.name);
        if (!held) throw new Error(`the variable ${term.name} of ${scope.site.stream} is not bound`);
        return held.isLazy ? { text: code.define(held.text), mayBeFault: true } : held;
      }
      case 'let':
        return this.#held(term.body, this.#bind(term.bindings, scope));
      case 'if':
        return this.#choice(term, scope);
      case 'call':
        return { text: this.#call(term, scope) };
      case 'lambda': {
        const name = code.fresh();
        code.line(`let ${name};`);
        this.#function(name, term, scope);
        return { text: name };
      }
      case 'apply': {
        const [callee, ...args] = [term.callee, ...term.args].map((each) => this.value(each, scope));
        this.risk(scope);
        return { text: code.define(`${callee}(${args.join(', ')})`) };
      }
      case 'record':
        return { text: code.define(`[${term.fields.map((field) => this.value(field, scope)).join(', ')}]`) };
      case 'field':
        return { text: code.define(`${this.value(term.record, scope)}[${Number(term.index)}]`) };
      default:
        return this.#readStream(term, scope);
    }
  }

  #literal(value: TermOf<'constant'>['value']): string {
    const isPlain = typeof value === 'boolean' || (Number.isSafeInteger(value) && !Object.is(value, -0));
    return isPlain ? `(${value})` : this.#code.refer(value);
  }

  /** It is worked out when it is first needed, as it may fail or never end. */
  #kept(term: Term, scope: Scope): Held {
    const name = this.#code.fresh();
    this.constants.push(name);
    this.#code.line(`if (${name} === undefined) {`);
    this.#code.line(`${name} = ${this.value(term, { ...scope, isConstant: true })}; }`);
    return { text: name };
  }

  #choice({ test, then, otherwise }: TermOf<'if'>, scope: Scope): Held {
    const code = this.#code;
    const name = code.fresh();
    code.line(`let ${name}; if (${this.value(test, scope)}) {`);
    const first = this.#held(then, scope);
    code.line(`${name} = ${first.text}; } else {`);
    const second = this.#held(otherwise, scope);
    code.line(`${name} = ${second.text}; }`);
    return { text: name, mayBeFault: first.mayBeFault || second.mayBeFault };
  }

  #call({ name, args, type, location }: TermOf<'call'>, scope: Scope): string {
    const types = args.map((arg) => arg.type);
    const operation = operationFor(name, types, type);
    if (!operation) {
      const message = `${name} is not supported for (${types.map(showType).join(', ')})`;
      throw new OntideError('unsupported', message, location ?? scope.site.location);
    }
    const values = args.map((arg) => this.value(arg, scope));
    const apply = this.#code.refer(operation.apply);
    if (operation.canFail) this.risk(scope, location);
    return this.#code.define(operation.inline?.(apply, ...values) ?? `${apply}(${values.join(', ')})`);
  }

  #function(target: string, { parameters, body }: TermOf<'lambda'>, scope: Scope): void {
    const code = this.#code;
    const [given, names] = [0, 1].map(() => parameters.map(() => code.fresh()));
    const inner = {
      ...withVariables(scope, parameters, (place) => names[place]),
      isInFunction: true,
      isConstant: false,
    };
    const risks = this.#risks;
    const turns = code.fresh();
    code.line(
      `${target} = (${given.join(', ')}) => { for (let ${turns} = 0; ${turns} < ${MOST_TAIL_CALLS}; ${turns}++) {`,
    );
    code.line(`${code.refer(spend)}(1);`);
    // A function that is made in one turn keeps that turn's parameters.
    names.forEach((name, place) => code.line(`const ${name} = ${given[place]};`));
    this.#tail(body, inner, { text: target, given });
    code.line('}');
    this.risk(scope);
    code.line(`throw new ${code.refer(TooDeep)}(); };`);
    this.#risks = risks;
  }

  /** Returns a term's value, or if that is a call of the function itself, sets the parameters for the next turn. */
  #tail(term: Term, scope: Scope, self: { readonly text: string; readonly given: readonly string[] }): void {
    const code = this.#code;
    if (isWorthKeeping(term)) return code.line(`return ${this.value(term, scope)};`);
    if (term.kind === 'let') return this.#tail(term.body, this.#bind(term.bindings, scope), self);
    if (term.kind === 'if') {
      code.line(`if (${this.value(term.test, scope)}) {`);
      this.#tail(term.then, scope, self);
      code.line('} else {');
      this.#tail(term.otherwise, scope, self);
      return code.line('}');
    }
    const callee = term.kind === 'apply' && term.callee.kind === 'variable' && scope.variables.get(term.callee.name);
    if (!callee || callee.text !== self.text) return code.line(`return ${this.value(term, scope)};`);
    const values = term.args.map((arg) => this.value(arg, scope));
    values.forEach((value, place) => code.line(`${self.given[place]} = ${value};`));
  }

  #bind(bindings: readonly Binding[], outer: Scope): Scope {
    const code = this.#code;
    const names = bindings.map(() => code.fresh());
    if (names.length > 0) code.line(`let ${names.join(', ')};`);
    // A call in a function waits until its value is read, or a recursion would not stop at its base case.
    const waiting = bindings.map(({ value }): Held | undefined =>
      value.kind !== 'lambda' && outer.isInFunction && subterms([value]).some(({ kind }) => kind === 'apply')
        ? { text: `${code.fresh()}()`, isLazy: true }
        : undefined,
    );
    const ahead = bindings.map(({ name, value }, place): [string, Held] => [
      name,
      waiting[place] ?? { text: names[place], mayBeFault: value.kind !== 'lambda' },
    ]);
    const variables = new Map(outer.variables);
    const scope = { ...outer, variables };
    bindings.forEach(({ name, value }, place) => {
      const text = names[place];
      const lazy = waiting[place];
      if (value.kind === 'lambda') {
        this.#function(text, value, { ...outer, variables: new Map([...variables, ...ahead.slice(place)]) });
        variables.set(name, { text });
      } else if (lazy) {
        code.line(`function ${lazy.text} { if (${text} === undefined) {`);
        this.assign(text, value, scope);
        code.line(`} return ${text}; }`);
        variables.set(name, lazy);
      } else variables.set(name, { text, mayBeFault: this.assign(text, value, scope) });
    });
    return scope;
  }
}

/** Whether a term is always the same, and makes an object or calls a function. */
function isWorthKeeping(term: Term): boolean {
  const isCostly = term.kind === 'apply' || ['set', 'map', 'list', 'record', 'function'].includes(term.type.kind);
  if (!isCostly) return false;
  const { step, variables } = needsOf(term);
  return !step && variables.size === 0;
}
