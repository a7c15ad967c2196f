// The names that a file, module, function or block declares. Values and modules share names, and types have their own.

import { counted } from '../../../values/phrases.js';
import { didYouMean } from '../../../values/suggest.js';
import { faultAt, locationOf } from '../place.js';
import type { Name } from '../read/syntax.js';
import type { Variable } from './program.js';
import type { Type } from './types.js';

export interface Module {
  readonly kind: 'module';
  readonly name: string;
  readonly scope: () => Scope;
}

export interface TypeName {
  readonly arity: number;
  readonly apply: (args: readonly Type[]) => Type;
}

interface Entries {
  readonly value: Variable | Module;
  readonly type: TypeName;
}

type Space = keyof Entries;

/** What other implementations have, and Ontide does not. */
const LEFT_OUT = /^(?:CTF(?:_\w+)?|CTFObject)$/;

export class Scope {
  readonly own: { readonly [S in Space]: Map<string, Entries[S]> } = { value: new Map(), type: new Map() };
  /** The modules whose own names are seen here, unless this scope has the same. */
  readonly imports: Module[] = [];
  /** What `__root__` stands for. */
  readonly root: Scope;
  readonly #declared = new Map<string, Name>();

  constructor(
    readonly parent?: Scope,
    isRoot = false,
  ) {
    this.root = parent && !isRoot ? parent.root : this;
  }

  declare<S extends Space>(space: S, name: Name, entry: Entries[S]): void {
    const key = `${space} ${name.text}`;
    const earlier = this.#declared.get(key);
    if (earlier) throw twice(name, earlier);
    this.#declared.set(key, name);
    this.own[space].set(name.text, entry);
  }

  /** What this scope declares or imports. */
  member<S extends Space>(space: S, name: string): Entries[S] | undefined {
    let found = this.own[space].get(name);
    for (const module of this.imports) found ??= module.scope().own[space].get(name);
    return found;
  }

  find<S extends Space>(space: S, name: string): Entries[S] | undefined {
    return this.member(space, name) ?? this.parent?.find(space, name);
  }

  get<S extends Space>(space: S, { text, at }: Name, what = space === 'type' ? 'type' : 'name'): Entries[S] {
    const found = this.find(space, text);
    if (found) return found;
    if (LEFT_OUT.test(text)) throw faultAt(at, 'unsupported', `${text} is not supported: Ontide reads no CTF traces`);
    throw faultAt(at, 'unknown', `unknown ${what} ${text}`, this.#hint(space, text));
  }

  /** The module at a path that starts here. */
  module([first, ...rest]: readonly Name[]): Module {
    const asModule = (found: Variable | Module, { text, at }: Name): Module => {
      if (found.kind !== 'module') throw faultAt(at, 'invalid', `${text} is not a module`);
      return found;
    };
    const start = asModule(this.get('value', first, 'module'), first);
    return rest.reduce((module, name) => asModule(memberOf(module, 'value', name), name), start);
  }

  #visible(space: Space): string[] {
    const here = [this, ...this.imports.map((module) => module.scope())].flatMap(({ own }) => [...own[space].keys()]);
    return this.parent ? [...here, ...this.parent.#visible(space)] : here;
  }

  #hint(space: Space, name: string): string | undefined {
    const visible = this.#visible(space);
    const inModules = this.#visible('value').flatMap((each) => {
      const found = this.find('value', each);
      return found?.kind === 'module' ? [...found.scope().own[space].keys()].map((member) => [each, member]) : [];
    });
    // Before 1.0, `Set.add` was `Set_add`.
    const exact = inModules.find((path) => path[1] === name || path.join('_') === name);
    return exact ? `Did you mean ${exact.join('.')}?` : didYouMean(name, visible);
  }
}

export function memberOf<S extends Space>(module: Module, space: S, { text, at }: Name): Entries[S] {
  const scope = module.scope();
  const found = scope === scope.root ? scope.find(space, text) : scope.member(space, text);
  if (found) return found;
  const hint = didYouMean(text, scope.own[space].keys());
  throw faultAt(
    at,
    'unknown',
    `the module ${module.name} has no ${space === 'type' ? 'type' : 'member'} ${text}`,
    hint,
  );
}

function twice(name: Name, earlier: Name): Error {
  const { file, line } = locationOf(earlier.at);
  return faultAt(name.at, 'invalid', `${name.text} is defined twice`, `The first is at ${file}:${line}.`);
}

export function requireDistinct(names: readonly Name[]): void {
  const seen = new Map<string, Name>();
  for (const name of names) {
    const earlier = seen.get(name.text);
    if (earlier) throw twice(name, earlier);
    seen.set(name.text, name);
  }
}

export function countedOrNo(count: number, noun: string): string {
  return count === 0 ? `no ${noun}s` : counted(count, noun);
}
