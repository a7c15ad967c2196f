// Expands a checked specification by partial evaluation. Calls are inlined, and what depends on events is left as
// nodes. A function of values that calls itself is left as a lambda, to recur at run time.

import { outgrown, roomFor, type Growth } from '../../../values/growth.js';
import { toInteger } from '../../../values/integer.js';
import type { Limited } from '../../../values/limits.js';
import type { MonitorValue } from '../../data/value.js';
import type { Code, Definition, Given, Variable } from '../check/program.js';
import type { Type } from '../check/types.js';
import { elementOf, holdsFunction, holdsStream, requireSmall, showType, substitute } from '../check/types.js';
import type { Place } from '../place.js';
import { faultAt, locationOf } from '../place.js';
import { valueOf } from './constants.js';
import type { Node } from './nodes.js';
import { Nodes } from './nodes.js';
import { Circular } from './order.js';
import type { Call, Closure, Environment, Flow, Lazy, Value } from './values.js';
import { monitorType, STREAM_OPERATORS } from './values.js';

const DEEPEST_CALL = 5000;

export const ENDLESS = 'A function of streams that calls itself must come to an end by a "static if".';

type Of<Kind extends Code['kind']> = Extract<Code, { kind: Kind }>;

export class Expander {
  readonly nodes = new Nodes();
  /** Constants that the specification names or makes streams of, and so expects to be worked out in any case. */
  readonly constants = new Set<Node>();
  /** The latest place in the user's own text. */
  reached: Place;
  /** The inputs, and the definitions outside any block. */
  readonly #globals = new Map<Variable, Lazy>();
  #streams = 0;
  #work = 0;
  readonly #within: Limited;

  constructor(start: Place) {
    this.reached = start;
    this.#within = start.source;
  }

  readonly spend = (): void => {
    if (++this.#work > roomFor(this.#within, 'steps of evaluation')) throw this.#tooLarge('steps of evaluation');
  };

  #tooLarge(growth: Growth): Error {
    const what = 'this grows too large when its calls are expanded: it takes';
    return outgrown(this.#within, growth, what, ENDLESS.slice(0, -1), locationOf(this.reached));
  }

  input(input: Given): Flow {
    const flow = this.#flow('input', input.type, [], input.at, topLevel(input.name));
    flow.isHelper = false;
    this.#globals.set(input, () => flow);
    return flow;
  }

  output(code: Code, name: string): Flow {
    const scope = topLevel(name);
    const value = this.#evaluate(code, scope);
    if (value.kind === 'flow') return named(value, name, code.at);
    return named(this.signal(this.#node(value, code.at), code.at, name), name, code.at);
  }

  /** For a definition of a stream, outside any block. */
  defined(definition: Definition): Flow {
    return this.#lookUp(definition, topLevel(''))() as Flow;
  }

  constant(code: Code): MonitorValue {
    return valueOf(this.#node(this.#evaluate(code, topLevel('')), code.at), code.at, this.nodes, this.spend);
  }

  signal(value: Node, at: Place, owner: string): Flow {
    return this.#stream({ operator: 'signal', type: value.type, operands: [], compute: () => value, name: owner, at });
  }

  #flow(
    operator: Flow['operator'],
    type: Type,
    operands: readonly Lazy[],
    at: Place,
    { owner }: Environment,
    compute?: Flow['compute'],
  ): Flow {
    return this.#stream({
      operator,
      type: monitorType(elementOf(type) ?? type, at),
      operands,
      compute,
      name: owner,
      at,
    });
  }

  #stream(parts: Omit<Flow, 'kind' | 'id' | 'isHelper'>): Flow {
    if (this.#streams >= roomFor(this.#within, 'streams')) throw this.#tooLarge('streams');
    return { kind: 'flow', id: this.#streams++, isHelper: true, ...parts };
  }

  #evaluate(code: Code, scope: Environment): Value {
    this.spend();
    const at = code.at.source.isLibrary ? (scope.call?.site ?? this.reached) : code.at;
    this.reached = at;
    const type = (): Type => substitute(code.type, scope.types);
    switch (code.kind) {
      case 'literal': {
        const value = typeof code.value === 'bigint' ? toInteger(code.value) : code.value;
        return this.nodes.constant(value, monitorType(code.type, at));
      }
      case 'variable':
        return this.#lookUp(code.of, scope)();
      case 'instance': {
        const closure = this.#evaluate(code.of, scope) as Closure;
        const types = new Map(closure.types);
        closure.code.type.typeParameters.forEach((parameter, index) => {
          types.set(parameter, requireSmall(substitute(code.types[index], scope.types), at));
        });
        return { ...closure, types };
      }
      case 'function':
        return { kind: 'closure', code, scope, types: scope.types, lambdas: new Map() };
      case 'call':
        return this.#call(code, at, scope);
      case 'signal':
        return this.signal(this.#node(this.#settled(this.#evaluate(code.value, scope)), at), at, scope.owner);
      case 'static':
        return this.#choose(code.test, code.then, code.otherwise, type(), at, scope);
      case 'record': {
        const members = new Map([...code.members].map(([name, member]) => [name, this.#lazy(member, scope)]));
        return { kind: 'members', type: type(), members };
      }
      case 'member': {
        const of = this.#evaluate(code.of, scope);
        const member = of.kind === 'members' && of.members.get(code.name);
        if (member) return member();
        const record = this.#node(of, at);
        const fields = record.type.kind === 'record' ? record.type.fields : [];
        const index = fields.findIndex(({ name }) => name === code.name);
        return this.nodes.field(record, index, fields[index].type);
      }
      case 'block': {
        const variables = new Map<Variable, Lazy>();
        const inner = { ...scope, variables, outer: scope };
        for (const each of code.definitions) variables.set(each, this.#definition(each, inner));
        return this.#evaluate(code.body, inner);
      }
      case 'builtin':
        return this.#builtin(code, type(), at, scope);
      case 'missing':
        throw faultAt(
          at,
          'unsupported',
          `there is no extern ${code.name}`,
          "An extern names one of the library's functions.",
        );
    }
  }

  #lookUp(variable: Variable, scope: Environment): Lazy {
    for (let around: Environment | undefined = scope; around; around = around.outer) {
      const local = around.variables.get(variable);
      if (local) return local;
    }
    let global = this.#globals.get(variable);
    if (!global) {
      const { name, at } = variable;
      const isOwn = !at.source.isLibrary;
      const value = this.#definition(variable as Definition, topLevel(isOwn ? name : scope.owner));
      global = isOwn ? () => this.#settled(named(value(), name, at)) : value;
      this.#globals.set(variable, global);
    }
    return global;
  }

  #settled(value: Value): Value {
    if ('args' in value) this.constants.add(value);
    return value;
  }

  #definition(definition: Definition, scope: Environment): Lazy {
    return once(() => this.#evaluate(definition.code, scope), definition.name, definition.at);
  }

  #lazy(code: Code, scope: Environment): Lazy {
    // Handing a variable on must not build a chain, or a long recursion would have to go down all of it.
    if (code.kind === 'variable') return this.#lookUp(code.of, scope);
    return once(() => this.#evaluate(code, scope), 'this', code.at);
  }

  #call(code: Of<'call'>, at: Place, scope: Environment): Value {
    const callee = this.#evaluate(code.callee, scope);
    const args = code.args.map((arg) => this.#lazy(arg, scope));
    if (!code.isLifted) return this.#apply(callee, args, at, scope);
    const places = code.args.flatMap((arg, index) => (elementOf(arg.type) ? [index] : []));
    const compute = (values: readonly Node[]): Node => {
      const given = args.map((arg, index) =>
        places.includes(index) ? () => values[places.indexOf(index)] : () => this.#settled(arg()),
      );
      return this.#node(this.#apply(callee, given, at, scope), at);
    };
    const operands = places.map((index) => args[index]);
    return this.#flow('slift', substitute(code.type, scope.types), operands, at, scope, compute);
  }

  #apply(callee: Value, args: readonly Lazy[], at: Place, scope: Environment): Value {
    if (callee.kind === 'closure' && !isRunning(callee, scope.call)) return this.#enter(callee, args, at, scope);
    const lambda = this.#node(callee, at);
    if (lambda.type.kind !== 'function') throw new Error('what is called is not a function');
    const values = args.map((arg) => this.#node(arg(), at));
    return this.nodes.apply(lambda, values, lambda.type.result);
  }

  #enter(closure: Closure, args: readonly Lazy[], site: Place, { call: caller, owner }: Environment): Value {
    const { code, types } = closure;
    const depth = (caller?.depth ?? 0) + 1;
    if (depth > DEEPEST_CALL)
      throw faultAt(site, 'limit', `calls are nested more than ${DEEPEST_CALL} deep here`, ENDLESS);
    const type = substitute(code.type, types);
    const call: Call = { closure, caller, depth, site, isOfValues: !holdsStream(type) };
    const variables = new Map(code.parameters.map((parameter, index) => [parameter, args[index]]));
    const result = this.#evaluate(code.body, { variables, outer: closure.scope, types, call, owner });
    const strict = call.isOfValues && !holdsFunction(substitute(code.type.result, types)) ? code.parameters : [];
    return strict.reduce<Value>((value, { isStrict }, index) => {
      const arg = isStrict && this.#node(args[index](), site);
      const canFail = arg && arg.kind !== 'constant' && arg.kind !== 'lambda';
      return canFail ? this.nodes.after(arg, this.#node(value, site)) : value;
    }, result);
  }

  /** The value as it is at run time. */
  #node(value: Value, at: Place): Node {
    if (value.kind === 'flow') throw faultAt(at, 'invalid', 'a value is needed here, not a stream');
    if (value.kind === 'closure') return this.#lambda(value, at);
    if (value.kind !== 'members') return value;
    const type = monitorType(value.type, at);
    const names = type.kind === 'record' ? type.fields.map(({ name }) => name) : [];
    const fields = names.map((name) => this.#node((value.members.get(name) as Lazy)(), at));
    return this.nodes.record(fields, type);
  }

  #lambda(closure: Closure, at: Place): Node {
    const { code, types, lambdas } = closure;
    const signature = substitute(code.type, types);
    const key = [signature, ...code.type.typeParameters].map((type) => showType(substitute(type, types))).join(' ');
    const known = lambdas.get(key);
    if (known) return known;
    const args: Node[] = [];
    const lambda = this.nodes.fresh('lambda', monitorType(signature, at), args);
    lambdas.set(key, lambda);
    const parameters = code.parameters.map(({ type }) =>
      this.nodes.fresh('variable', monitorType(substitute(type, types), at)),
    );
    const given = parameters.map((parameter) => () => parameter);
    args.push(this.#node(this.#enter(closure, given, at, topLevel('')), at), ...parameters);
    return lambda;
  }

  #choose(condition: Code, then: Code, otherwise: Code, type: Type, at: Place, scope: Environment): Value {
    const test = this.#node(this.#evaluate(condition, scope), at);
    if (test.kind === 'constant' || holdsStream(type)) {
      return this.#evaluate(valueOf(test, at, this.nodes, this.spend) ? then : otherwise, scope);
    }
    const [yes, no] = [then, otherwise].map((branch) => this.#node(this.#evaluate(branch, scope), at));
    return this.nodes.if(test, yes, no);
  }

  #builtin({ name, args }: Of<'builtin'>, type: Type, at: Place, scope: Environment): Value {
    if (name === 'if') return this.#choose(args[0], args[1], args[2], type, at, scope);
    const lazies = args.map((arg) => this.#lazy(arg, scope));
    const last = lazies[lazies.length - 1];
    if (name === 'lift' || name === 'slift') {
      return this.#flow(name, type, lazies.slice(0, -1), at, scope, (values) => {
        const given = values.map((value) => () => value);
        return this.#node(this.#apply(last(), given, at, scope), at);
      });
    }
    if (name === 'default') return this.#flow(name, type, [lazies[0]], at, scope, () => this.#node(last(), at));
    const operator = STREAM_OPERATORS.find((each) => each === name);
    if (operator) return this.#flow(operator, type, lazies, at, scope);
    const values = lazies.map((arg) => this.#node(arg(), at));
    return name === 'not' ? this.nodes.not(values[0]) : this.nodes.call(name, values, monitorType(type, at), at);
  }
}

function topLevel(owner: string): Environment {
  return { variables: new Map(), types: new Map(), owner };
}

/** A stream takes the name of the first definition or output that it is the whole of. */
function named<Kind extends Value>(value: Kind, name: string, at: Place): Kind {
  if (value.kind === 'flow' && value.isHelper) Object.assign(value, { name, at, isHelper: false });
  return value;
}

function once(work: Lazy, name: string, at: Place): Lazy {
  let value: Value | undefined;
  let isStarted = false;
  return () => {
    if (value) return value;
    if (isStarted) throw new Circular('invalid', `${name} is defined by itself`, locationOf(at));
    isStarted = true;
    return (value = work());
  };
}

/** Whether a call is made from within this function of values, or from a function that it has made. */
function isRunning({ lambdas }: Closure, from: Call | undefined): boolean {
  for (let call = from; call?.isOfValues; call = call.caller) {
    for (let maker: Call | undefined = call; maker?.isOfValues; maker = maker.closure.scope.call) {
      if (maker.closure.lambdas === lambdas) return true;
    }
  }
  return false;
}
