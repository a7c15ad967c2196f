// A stream that a view makes for its own use: the result of a stream operator within it, or a query under a window.
// Each becomes a view of its own, which the rest reads by name. So it is run, stored and resumed as any other is.

import { createHash } from 'node:crypto';
import type { StreamOperator } from '../../plan/plan.js';
import type { SourceText } from '../../values/errors.js';
import type { Definition, From, Name, Placed, Query, Select } from './tree.js';

export interface Part {
  readonly name: Name;
  readonly query: Query;
  readonly operator?: StreamOperator;
}

export function selectAll(from: From, { offset }: Placed): Select {
  return { kind: 'select', distinct: false, items: [{ kind: 'star', offset }], from, groupBy: [], offset };
}

/** Leaves out where things are written, so that a part keeps its name when the text around it changes. */
export function treeText(tree: unknown): string {
  return JSON.stringify(tree, (key, value: unknown) =>
    key === 'offset' ? undefined : typeof value === 'bigint' ? String(value) : value,
  );
}

/** Those of one statement. */
export class Parts {
  readonly source: SourceText;
  /** What the WITH clauses around the parser's place have defined so far, outermost first. */
  readonly definitions: Definition[] = [];
  /** The statement speaks of `(old).x` or `(new).x`. */
  readonly readsChanges: boolean;
  readonly #owner: string;
  readonly #byReading = new Map<Query, Part & { readonly bare: Query }>();

  constructor(source: SourceText, owner: string, readsChanges: boolean) {
    this.readsChanges = readsChanges;
    this.source = source;
    this.#owner = owner;
  }

  /** Each comes after those that it reads. */
  get all(): Part[] {
    return [...new Map(Array.from(this.#byReading.values(), (part) => [part.name.text, part])).values()];
  }

  /** Gives the query that reads the new part. */
  add(bare: Query, operator: StreamOperator | undefined, at: Placed): Select {
    const query = this.definitions.reduceRight<Query>(
      (inner, definition) => ({ kind: 'with', definitions: [definition], query: inner, offset: at.offset }),
      bare,
    );
    const digest = createHash('sha256').update(treeText([operator, query]));
    const name = { text: `${this.#owner}#${digest.digest('hex').slice(0, 8)}`, quoted: true, offset: at.offset };
    const reading = selectAll({ kind: 'named', path: [name], isOutput: true }, at);
    this.#byReading.set(reading, { name, query, operator, bare });
    return reading;
  }

  /** The name of a stream that has the query's rows. */
  nameFor(query: Query): Name {
    const reading = this.#byReading.has(query) ? query : this.add(query, undefined, query);
    return (this.#byReading.get(reading) as Part).name;
  }

  /** An outermost stream operator is the statement's own, and needs no part. */
  takeBack(query: Query): Pick<Part, 'query' | 'operator'> {
    if (query.kind === 'with') {
      const inner = this.takeBack(query.query);
      return { ...inner, query: { ...query, query: inner.query } };
    }
    const part = this.#byReading.get(query);
    this.#byReading.delete(query);
    return { query: part?.bare ?? query, operator: part?.operator };
  }
}
