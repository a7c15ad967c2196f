// What differs between PostgreSQL and MySQL: how to connect, and what a table's types are.

import type { Dialect, Parameter, ResidentColumn } from '../../plan/database.js';
import { OntideError } from '../../values/errors.js';
import type { Zone } from '../../values/time.js';
import type { ColumnType } from '../../values/value.js';
import { reasonAt } from '../address.js';
import type { Address } from '../address.js';
import { CONNECT_PATIENCE } from '../reconnect.js';

/** A row as the database spells it. Drivers' own conversions lose digits and microseconds, so all is text. */
export type Cells = readonly (string | null)[];

export const PAGE_ROWS = 8192;

/** One connection, in UTC. It runs one statement at a time, and fails with OntideErrors that hold no secret. */
export interface Session {
  readonly isOpen: boolean;
  /** After leaving the loop early, it must be closed. */
  pages(sql: string, parameters: readonly Parameter[]): AsyncIterable<readonly Cells[]>;
  /** An idle session does not keep the process alive. */
  setIdle(isIdle: boolean): void;
  /** Cancels what it is running. Never fails. */
  close(): Promise<void>;
}

export interface FoundColumn {
  readonly name: string;
  readonly type: ColumnType;
  /** Its name, quoted. */
  readonly sql: string;
  /** Its type as MySQL declares it, such as `int unsigned`. */
  readonly declared?: string;
  /** What to select, if not the column itself. */
  readonly read?: string;
  /** Turns what is selected or replicated into our spelling. */
  readonly tidy?: (text: string) => string;
  /** SQL for our spelling, to be read as another type. */
  readonly text: string;
  /** Its value, as `type`. */
  readonly resident: (zone: Zone) => ResidentColumn;
  /** Holds unless the value is one that we take for missing, such as a zero date. */
  readonly isOrdinary?: string;
  /** Whether an index starts with it. */
  readonly isIndexed: boolean;
}

/** What a column's native type decides. */
export type TypeReading = Omit<FoundColumn, 'name' | 'sql' | 'isIndexed'>;

export interface FoundTable {
  /** With its schema, for messages. */
  readonly name: string;
  readonly sql: string;
  readonly columns: readonly FoundColumn[];
  readonly key?: readonly string[];
}

export interface TableName {
  readonly schema?: string;
  readonly name: string;
}

export interface ListedTable extends Required<TableName> {
  /** Whether its name finds it without the schema. */
  readonly isVisible: boolean;
}

export type Ask = (sql: string, ...parameters: string[]) => Promise<readonly Cells[]>;

export interface Driver {
  readonly dialect: Dialect;
  /** Those of the URL that it reads, as `plainName` spells them. */
  readonly parameters: readonly string[];
  /** Files that the address names are relative to `folder`. */
  connect(address: Address, folder: string): Promise<Session>;
  list(ask: Ask): Promise<ListedTable[]>;
  describe(ask: Ask, table: ListedTable): Promise<FoundTable>;
}

/** A failure that may pass: the server is down, starting or out of reach. */
export class Unreachable extends OntideError {
  constructor(address: Address, error: unknown) {
    super('io', `cannot reach ${address.name}: ${reasonAt(address, error)}`);
  }
}

/** `ssl-mode`, `sslMode` and `ssl_mode` are one parameter. */
export function plainName(parameter: string): string {
  return parameter.toLowerCase().replace(/[-_]/g, '');
}

export function parameterOf({ parameters }: Address, ...names: string[]): string | undefined {
  return [...parameters].find(([name]) => names.includes(plainName(name)))?.[1];
}

/** In milliseconds. A URL gives it in seconds. */
export function connectPatience(address: Address): number {
  return 1000 * Number(parameterOf(address, 'connecttimeout')) || CONNECT_PATIENCE;
}
