// RML over a stream or table of the project, where a path into a row is the column of that name: `data.temp`, `all[0]`.
// An event stays one row. A wildcard joins it to a small table of the places that have columns, and picks by that.

import { join } from '../../plan/build.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, column, constant, or, UNBOUND } from '../../plan/expr.js';
import type { Plan, Scan, Values } from '../../plan/plan.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Diagnostic } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { listSome } from '../../values/phrases.js';
import type { JsonPath, Segment } from './json-path.js';
import { parseJsonPath } from './json-path.js';
import type { Rows, Several } from './rows.js';
import { findColumn, keyOf } from './scan-rows.js';
import type { LogicalSource, Reference } from './triples-map.js';

const ANY_MEMBER = String.raw`\[\d+\]`;
const ANY_STEP = String.raw`(?:${ANY_MEMBER}|\.[^.[]+)`;

function isStep(kind: 'name' | 'all'): (segment: Segment) => boolean {
  return ({ selectors, deep }) => !deep && selectors.length === 1 && selectors[0].kind === kind;
}

/** The members of a file's outer array are its rows already. */
function withinRow(iterator: Reference | undefined): JsonPath {
  const path = iterator ? parseJsonPath(iterator) : [];
  return path.length > 0 && isStep('all')(path[0]) ? path.slice(1) : path;
}

/** Whether a table's columns hold all that the mapping would find in its file. */
export function readsKeysOnly({ iterator, format }: LogicalSource, references: readonly Reference[]): boolean {
  if (format === 'csv') return true;
  const paths = references.filter(({ name }) => /^\$|\[|\*/.test(name)).map(parseJsonPath);
  return [withinRow(iterator), ...paths].flat().every(isStep('name'));
}

/** Each step as in a column's name. Undefined stands for a wildcard. */
function stepsOf(path: JsonPath, { name, location }: Reference, { source }: Scan): (string | undefined)[] {
  return path.map(({ selectors: [selector, ...others], deep }) => {
    if (!deep && others.length === 0) {
      if (selector.kind === 'all') return undefined;
      if (selector.kind === 'name') return `.${selector.name}`;
      if (selector.kind === 'index' && selector.index >= 0) return `[${selector.index}]`;
    }
    const message = `${name} is not supported on the ${source.kind} ${source.name}: a path into a row has only names, indexes and *`;
    throw new OntideError(
      'unsupported',
      message,
      location,
      'To choose among rows, use rml:query or filter in the query.',
    );
  });
}

function patternOf(steps: readonly (string | undefined)[]): string {
  return steps.map((step) => step?.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') ?? ANY_STEP).join('');
}

function places(name: string, count: number): { readonly plan: Values; readonly place: ColumnRef } {
  const place = column({ name, type: 'integer' });
  return { place, plan: { kind: 'values', columns: [place], rows: Array.from({ length: count }, (_, i) => [i]) } };
}

/** By halving, so that a long array costs each member few tests. */
function pick(place: Expr, choices: readonly Expr[], from = 0, to = choices.length): Expr {
  if (to - from === 1) return choices[from];
  const middle = (from + to) >>> 1;
  const isEarly = call('<', place, constant('integer', middle));
  return call('if', isEarly, pick(place, choices, from, middle), pick(place, choices, middle, to));
}

export class NestedRows implements Rows {
  readonly name: string;
  readonly plan: Plan;
  readonly owners?: Plan;
  readonly key?: readonly Expr[];
  readonly #scan: Scan;
  readonly #table: LogicalSource;
  readonly #unread: readonly string[];
  readonly #warn: (warning: Diagnostic) => void;
  /** By name, with a dot in front as every other key has. */
  readonly #columns: ReadonlyMap<string, ColumnRef>;
  /** The paths that the iterator stands for. */
  readonly #items: readonly string[];
  readonly #place: Expr = constant('integer', 0);

  constructor(scan: Scan, table: LogicalSource, unread: readonly string[], warn: (warning: Diagnostic) => void) {
    this.name = scan.source.name;
    this.plan = this.#scan = scan;
    this.key = keyOf(scan);
    this.#table = table;
    this.#unread = unread;
    this.#warn = warn;
    this.#columns = new Map(scan.columns.map((each) => [`.${each.from}`, column(each)]));
    const { iterator } = table;
    const steps = iterator ? stepsOf(withinRow(iterator), iterator, scan) : [];
    this.#items = [steps.join('')];
    if (!iterator || !steps.includes(undefined)) return;

    this.#refuseUnread([''], steps, iterator);
    this.#items = this.#matches([''], new RegExp(`^${patternOf(steps)}(?=$|[.[])`));
    if (this.#items.length === 0) this.#column(steps, iterator);
    this.#warnOfEnd(iterator, this.#items);
    const { plan, place } = places(`${this.name}.${iterator.name}`, this.#items.length);
    const present = this.#items.map((item) => or(this.#under(item).map(([, value]) => call('bound', value))));
    this.plan = join([scan, plan], pick(place, present));
    this.key = this.key && [...this.key, place];
    this.owners = scan;
    this.#place = place;
  }

  find(reference: Reference): Expr | Several {
    const { name } = reference;
    const time = name === TIME_COLUMN.name && this.#columns.get(`.${name}`);
    if (time) return time;
    const isKey = this.#table.format === 'csv' || this.#items.some((item) => this.#columns.has(`${item}.${name}`));
    const steps = isKey ? [`.${name}`] : stepsOf(parseJsonPath(reference), reference, this.#scan);
    this.#refuseUnread(this.#items, this.#table.legacy ? [...steps, undefined] : steps, reference);
    const members = this.#table.legacy ? `(?:${ANY_MEMBER})?` : '';
    const paths = this.#matches(this.#items, new RegExp(`^${patternOf(steps)}${members}$`));
    if (paths.length === 0) return this.#column([this.#items[0], ...steps], reference);

    const values = paths.map((path) => {
      return pick(
        this.#place,
        this.#items.map((item) => this.#columns.get(item + path) ?? UNBOUND),
      );
    });
    if (!steps.includes(undefined) && paths.every((path) => path === steps.join(''))) return values[0];
    this.#warnOfEnd(
      reference,
      paths.map((path) => this.#items[0] + path),
    );
    return (alias) => {
      const { plan, place } = places(`${alias}.${name}`, values.length);
      const value = pick(place, values);
      return { plan, value, condition: call('bound', value) };
    };
  }

  /** The columns at or below a path, each with the rest of its name. */
  #under(path: string): (readonly [string, ColumnRef])[] {
    return [...this.#columns]
      .filter(([name]) => name.startsWith(path) && /^($|[.[])/.test(name.slice(path.length)))
      .map(([name, value]) => [name.slice(path.length), value]);
  }

  #matches(paths: readonly string[], pattern: RegExp): string[] {
    const found = paths.flatMap((path) => this.#under(path).flatMap(([rest]) => pattern.exec(rest)?.[0] ?? []));
    return [...new Set(found)];
  }

  /** Throws unless the name differs only in case from a column's. */
  #column(steps: readonly (string | undefined)[], { location }: Reference): Expr {
    const name = steps.map((step) => step ?? '[0]').join('');
    return findColumn(this.#scan, { name: name.replace(/^\./, ''), location });
  }

  /** Throws if `steps` lead from one of `starts` to a value that is in the files, and in no column. */
  #refuseUnread(
    starts: readonly string[],
    steps: readonly (string | undefined)[],
    { name, location }: Reference,
  ): void {
    const ways = steps.map((_, last) => patternOf(steps.slice(0, last + 1)));
    const reached = new RegExp(`^(?:${starts.map((start) => patternOf([start])).join('|')})(?:${ways.join('|')})$`);
    const path = this.#unread.find((each) => reached.test(`.${each}`));
    if (path === undefined) return;
    const hint = `Declare a column at or under '${path}', and the members before it are inferred. For a long array in a static file, name the file as the source.`;
    const message = `${name} would miss values: ${this.name} has ${path} in its file, but no column for it`;
    throw new OntideError('unsupported', message, location, hint);
  }

  #warnOfEnd({ name, location }: Reference, paths: readonly string[]): void {
    const message = `${name} reads only the members that ${this.name} has columns for: ${listSome(paths.map((path) => path.slice(1)))}`;
    const hint = 'Any other member gives no triple. If a row can have more, declare them under `columns`.';
    this.#warn({ message, location, hint });
  }
}
