// What the compiler knows of a project's streams and tables: their shapes, never their rows.

import type { Batch } from '../values/batch.js';
import type { Location, OntideError, SourceText } from '../values/errors.js';
import type { Limits } from '../values/limits.js';
import type { Term } from '../values/term.js';
import { iri } from '../values/term.js';
import type { Tick } from '../values/time.js';
import type { Column } from '../values/value.js';
import type { Residence } from './database.js';

/** Where a view in SQL is written. `name` is the one that it has there, and is empty for a bare query. */
export interface ViewText {
  readonly script: SourceText;
  readonly name: string;
}

export interface ViewOutput extends ViewText {
  /** A view over it reads its content, by taking in its plan. Absent until its columns are known. */
  readonly isRelation?: boolean;
  /** It is a relation that no row ever leaves. */
  readonly onlyGrows?: boolean;
  /** Columns that tell the rows of one instant apart, if some do. They may be null. */
  readonly identity?: readonly string[];
  /** Why it has no columns. */
  readonly fault?: OntideError;
}

/** What is said of a monitor beside its text. */
export interface MonitorSettings {
  /** The stream that it reads. */
  readonly on?: string;
  /** Its time 0, as written. */
  readonly origin?: string;
}

/** A query's text, which may be a monitor's. */
export interface QuerySource extends SourceText {
  readonly monitor?: MonitorSettings & {
    /** Its triggers, and outputs that have no name, are named after this. */
    readonly stem: string;
    /** Where a project file has the settings. */
    readonly places?: Readonly<Record<keyof MonitorSettings, Location>>;
    /** Only a project's own files may include others. */
    readonly include?: (path: string, from: Location) => SourceText;
  };
}

export interface SourceColumn extends Column {
  /** The IRI of the system that its geometries are in, unless they name another. */
  readonly reference?: string;
}

export interface Source {
  readonly kind: 'stream' | 'table';
  readonly name: string;
  /** In the order of the vectors of its batches. */
  readonly columns: readonly SourceColumn[];
  /** Columns that identify a row, and are never null. A stream's key includes its time column. */
  readonly key?: readonly string[];
  /** The column that a stream's event time is read from. */
  readonly time?: string;
  /** The nanoseconds in one unit of that column, if it holds numbers. */
  readonly timeUnit?: number;
  /** Further names and IRIs by which queries may call a stream. */
  readonly aliases?: readonly string[];
  /** An RDF stream. Its `columns` are GRAPH_COLUMNS, and a scan reads its triples. */
  readonly rdf?: boolean;
  /** The output of the query of this name. */
  readonly derived?: boolean;
  /** That query is a view in SQL, which gives the columns their types. */
  readonly view?: ViewOutput;
  /** That query is an output of this monitor, which gives the columns their types. */
  readonly monitor?: QuerySource;
  /** A table whose rows stay in a database, and are not among a program's `tables`. */
  readonly residence?: Residence;
  /** The same for rows that SQL does not reach. They come in batches, with all of the columns. */
  readonly read?: () => AsyncIterable<Batch>;
  /** That query is Ontide's own `violations`. */
  readonly builtIn?: boolean;
}

export interface Catalog {
  readonly tick: Tick;
  /** Whether the project states its tick, which bare numbers then count. */
  readonly tickIsSet?: boolean;
  readonly sources: readonly Source[];
  /** The named graphs of the static RDF. */
  readonly graphs?: readonly Term[];
  /** All the names that owl:sameAs gives an individual, this one included. */
  readonly namesOf?: (term: Term) => readonly Term[];
  /** Without them, the usual ones. */
  readonly limits?: Limits;
}

/** Every stream has its event time as this column, though `columns` and its batches' vectors leave it out. */
export const TIME_COLUMN: Column = { name: '_time', type: 'timestamp' };

/** Tells events apart while a window's selection reads them. It is no lasting name, so mappings do not see it. */
export const EVENT_COLUMN: Column = { name: '_event', type: 'integer' };

export const TRIPLE_COLUMNS: readonly Column[] = ['subject', 'predicate', 'object'].map((name) => ({
  name,
  type: 'term',
}));

/** The one column of an RDF stream's rows, from `packGraph`. */
export const GRAPH_COLUMNS: readonly Column[] = [{ name: 'graph', type: 'string' }];

/** R2RML's name for it. */
export const DEFAULT_GRAPH = iri('http://www.w3.org/ns/r2rml#defaultGraph');

/** The table of a project's static RDF: a set of triples, each with its graph's name. */
export const STATIC_TRIPLES: Source = {
  kind: 'table',
  name: '_data',
  columns: [...TRIPLE_COLUMNS, { name: 'graph', type: 'term' }],
  key: ['subject', 'predicate', 'object', 'graph'],
};

/** The table of what the ontology says of its own terms. A triple may be there twice. */
export const ONTOLOGY_TRIPLES: Source = { kind: 'table', name: '_ontology', columns: TRIPLE_COLUMNS };

/** The table of all pairs of different names that owl:sameAs gives to one individual. */
export const OTHER_NAMES: Source = {
  kind: 'table',
  name: '_sameAs',
  columns: ['name', 'other'].map((name) => ({ name, type: 'term' })),
  key: ['name', 'other'],
};

/** The columns that a scan can read. */
export function readableColumns({ kind, columns, rdf }: Source): readonly Column[] {
  return kind === 'stream' ? [...(rdf ? TRIPLE_COLUMNS : columns), TIME_COLUMN] : columns;
}
