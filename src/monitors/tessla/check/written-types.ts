// Finds the type that a written one stands for.

import { faultAt } from '../place.js';
import type { AliasSyntax, Name, TypeSyntax } from '../read/syntax.js';
import { countedOrNo, memberOf, requireDistinct, Scope } from './scope.js';
import type { TypeName } from './scope.js';
import type { Type, TypeParameter } from './types.js';
import { applied, holdsStream, recordOf, requireSmall, showType, substitute } from './types.js';

export function resolveType(written: TypeSyntax, scope: Scope): Type {
  const resolve = (part: TypeSyntax): Type => resolveType(part, scope);
  if (written.kind === 'function') {
    const parameters = written.parameters.map(resolve);
    return { kind: 'function', typeParameters: [], parameters, result: resolve(written.result) };
  }
  if (written.kind === 'record') {
    requireDistinct(written.members.map(({ name }) => name));
    return recordOf(written.members.map(({ name, value }) => [name.text, resolve(value)]));
  }
  const { path, args, at } = written;
  const name = path[path.length - 1];
  const { arity, apply } =
    path.length === 1 ? scope.get('type', name) : memberOf(scope.module(path.slice(0, -1)), 'type', name);
  if (args.length !== arity) {
    throw faultAt(at, 'invalid', `${name.text} takes ${countedOrNo(arity, 'type argument')}, but has ${args.length}`);
  }
  const type = requireSmall(apply(args.map(resolve)), at);
  if (type.kind === 'applied' && type.args.some(holdsStream)) {
    throw faultAt(at, 'invalid', `there is no ${showType(type)}: ${type.name} holds values, not streams`);
  }
  return type;
}

export function declareTypeParameters(names: readonly Name[], scope: Scope): TypeParameter[] {
  return names.map((name) => {
    const parameter: TypeParameter = { kind: 'parameter', name: name.text };
    scope.declare('type', name, { arity: 0, apply: () => parameter });
    return parameter;
  });
}

export function aliasOf({ name, parameters, body }: AliasSyntax, outer: Scope): TypeName {
  const scope = new Scope(outer);
  const variables = declareTypeParameters(parameters, scope);
  let type: Type | undefined;
  let isStarted = false;
  const apply = (args: readonly Type[]): Type => {
    if (!type && isStarted) throw faultAt(name.at, 'invalid', `the type ${name.text} is defined by itself`);
    isStarted = true;
    type ??= resolveType(body, scope);
    return args.length === 0 ? type : substitute(type, new Map(variables.map((each, index) => [each, args[index]])));
  };
  return { arity: parameters.length, apply };
}

const ARITIES = { Bool: 0, Int: 0, Float: 0, String: 0, Events: 1, Option: 1, Set: 1, List: 1, Map: 2 };

export function builtInTypes(): Scope {
  const scope = new Scope();
  for (const [name, arity] of Object.entries(ARITIES)) {
    scope.own.type.set(name, { arity, apply: (args) => applied(name, ...args) });
  }
  scope.own.type.set('Unit', { arity: 0, apply: () => recordOf([]) });
  return scope;
}
