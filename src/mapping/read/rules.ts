// Turns triples maps into rules, by looking their names up in the project.

import { streamScans } from '../../plan/analyses/streams.js';
import type { Catalog } from '../../plan/catalog.js';
import { DEFAULT_GRAPH } from '../../plan/catalog.js';
import type { Diagnostic } from '../../values/errors.js';
import { textOf } from '../../values/term.js';
import type { Rule } from '../rule.js';
import type { Origins, UnreadPaths } from './logical-table.js';
import { LogicalTables } from './logical-table.js';
import type { Joined } from './parent-join.js';
import { joinParent } from './parent-join.js';
import type { Rows } from './rows.js';
import { Bodies, RowReader } from './rows.js';
import { slipsInObject } from './slips.js';
import { termOf } from './term-map.js';
import type { TermMap, TripleMap, TriplesMap } from './triples-map.js';

export interface Rules {
  readonly rules: Rule[];
  readonly warnings: Diagnostic[];
  /** The IRIs that constant graph maps give to streams, by the streams' names. */
  readonly streamIris: Map<string, string[]>;
}

function isDefaultGraph({ value }: TermMap): boolean {
  return value.kind === 'constant' && value.term === DEFAULT_GRAPH;
}

class RuleMaker {
  readonly #tables: LogicalTables;
  readonly #bodies = new Bodies();
  readonly #streamIris = new Map<string, string[]>();
  /** By place and message, since a term map is read once for each triple that it is part of. */
  readonly #warnings = new Map<string, Diagnostic>();

  constructor(catalog: Catalog, origins: Origins, unread: UnreadPaths) {
    this.#tables = new LogicalTables(catalog, origins, unread, (warning) => this.#warn(warning));
  }

  make(maps: readonly TriplesMap[]): Rules {
    const rules = maps.flatMap(({ name, table, triples }) =>
      this.#tables.rowsOf(table).flatMap((rows) => triples.flatMap((triple) => this.#rulesOf(rows, triple, name))),
    );
    return { rules, warnings: [...this.#warnings.values()], streamIris: this.#streamIris };
  }

  #warn(warning: Diagnostic): void {
    this.#warnings.set(JSON.stringify(warning), warning);
  }

  #rulesOf(rows: Rows, triple: TripleMap, name: string | undefined): Rule[] {
    const { location } = triple;
    return this.#graphsOf(rows, triple).flatMap((graphMap) => {
      const row = new RowReader(rows, 'value');
      const subject = termOf(triple.subject, row);
      const predicate = termOf(triple.predicate, row);
      const graph = graphMap && termOf(graphMap, row);
      return this.#objectsOf(rows, row, triple).map(({ body, object }) => {
        return { body: this.#bodies.withLists(body, row.lists), subject, predicate, object, graph, name, location };
      });
    });
  }

  #objectsOf(rows: Rows, row: RowReader, { predicate, object: map }: TripleMap): Joined[] {
    if (map.kind === 'parent') return joinParent(rows, this.#tables.rowsOf(map.table), map, this.#bodies);
    const object = termOf(map, row);
    for (const slip of slipsInObject(predicate, map, object)) this.#warn(slip);
    return [{ body: rows.plan, object }];
  }

  /** Undefined stands for the default graph, and for a stream's event. */
  #graphsOf(rows: Rows, { graphs }: TripleMap): (TermMap | undefined)[] {
    const named = graphs.filter((graph) => !isDefaultGraph(graph));
    const stream = streamScans(rows.plan).at(0)?.source.name;
    if (stream === undefined) return named.length > 0 && named.length === graphs.length ? named : [undefined, ...named];
    for (const { value } of named) {
      if (value.kind === 'constant') {
        this.#streamIris.set(stream, [...new Set([...(this.#streamIris.get(stream) ?? []), textOf(value.term)])]);
      } else {
        const hint = "A stream's triples belong to their event. A constant graph would be another IRI for the stream.";
        this.#warn({ message: 'this graph map has no effect on a stream', location: value.location, hint });
      }
    }
    return [undefined];
  }
}

export function makeRules(
  maps: readonly TriplesMap[],
  catalog: Catalog,
  origins: Origins = new Map(),
  unread: UnreadPaths = new Map(),
): Rules {
  return new RuleMaker(catalog, origins, unread).make(maps);
}
