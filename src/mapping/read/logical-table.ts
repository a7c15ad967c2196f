// The rows that a triples map reads: a stream or table of the project, found by its SQL name, and its columns.

import { scan } from '../../plan/build.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import type { Scan, ScanColumn } from '../../plan/plan.js';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';

/** A name in a mapping, and where it is written. */
export interface Reference {
  readonly name: string;
  readonly location: Location;
}

const QUOTED = /^(?:"((?:[^"]|"")*)"|`([^`]*)`|\[([^\]]*)\])$/;

function unquote(name: string): string | undefined {
  const match = QUOTED.exec(name);
  return match ? (match.at(1)?.replaceAll('""', '"') ?? match.at(2) ?? match[3]) : undefined;
}

/** A quoted name must match exactly. One that is not may differ in case, unless that makes it ambiguous. */
function lookUp<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  { name, location }: Reference,
): Item | undefined {
  const exact = [name, unquote(name)].flatMap((wanted) => items.filter((item) => nameOf(item) === wanted));
  if (exact.length > 0) return exact[0];
  const loose = items.filter((item) => nameOf(item).toLowerCase() === name.toLowerCase());
  if (loose.length > 1) {
    const hint = `Write it exactly: ${loose.map(nameOf).join(' or ')}.`;
    throw new OntideError('invalid', `the name ${name} is ambiguous`, location, hint);
  }
  return loose.at(0);
}

export function findColumn({ source, columns }: Scan, reference: Reference): ScanColumn {
  const found = lookUp(columns, ({ from }) => from, reference);
  if (found) return found;
  const name = unquote(reference.name) ?? reference.name;
  const known = choices(
    'It has',
    name,
    columns.map(({ from }) => from),
  );
  const declare = source.kind === 'stream' ? ' A pushed stream has only the columns declared under `columns`.' : '';
  throw new OntideError(
    'unknown',
    `the ${source.kind} ${source.name} has no column "${name}"`,
    reference.location,
    known + declare,
  );
}

export class LogicalTables {
  readonly #sources: readonly Source[];
  readonly #scans = new Map<Source, Scan>();

  constructor(catalog: Catalog) {
    this.#sources = catalog.sources.filter(({ name }) => name !== STATIC_TRIPLES.name);
  }

  /** Always the same object for the same source. */
  named(reference: Reference): Scan {
    const source = lookUp(this.#sources, ({ name }) => name, reference);
    if (!source) {
      const name = unquote(reference.name) ?? reference.name;
      const hint = choices(
        'This project has',
        name,
        this.#sources.map((each) => each.name),
      );
      throw new OntideError('unknown', `unknown stream or table "${name}"`, reference.location, hint);
    }
    const rows = this.#scans.get(source) ?? scan(source, source.name);
    this.#scans.set(source, rows);
    return rows;
  }
}
