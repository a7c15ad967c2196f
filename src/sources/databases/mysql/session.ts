// A connection to MySQL or MariaDB, which streams its rows and gives every value as text.

import { connect } from 'node:net';
import type { Socket } from 'node:net';
import { userInfo } from 'node:os';
import mysql from 'mysql2';
import type { Parameter } from '../../../plan/database.js';
import { shortestFloat } from '../../../values/double.js';
import { OntideError } from '../../../values/errors.js';
import { lexical } from '../../../values/lexical.js';
import { reasonAt, type Address } from '../../address.js';
import { connectPatience, PAGE_ROWS, parameterOf, Unreachable } from '../driver.js';
import type { Cells, Session } from '../driver.js';
import { isTlsFault, TLS_PARAMETERS, tlsOf } from '../tls.js';
import type { Tls } from '../tls.js';

const SOCKET = ['socket', 'socketpath', 'unixsocket'];
export const PARAMETERS = [...TLS_PARAMETERS, ...SOCKET, 'connecttimeout'];

const DEFAULT_PORT = 3306;
const FLOAT = 4;
/** The server must wait for a reader that is slow, and must not cut the values that it joins or sorts. */
const SETTINGS = [
  "SET time_zone = '+00:00', sql_mode = '', net_write_timeout = 86400, max_sort_length = 65535",
  'SET SESSION TRANSACTION READ ONLY',
];
/** Too many connections, a shutdown, and a connection that was killed or timed out. */
const PASSING_ERRORS = [1040, 1053, 1927, 4031];
const ACCESS_DENIED = 1045;

function faultOf(error: unknown, address: Address): OntideError {
  if (error instanceof OntideError) return error;
  const { errno = 0, sqlState } = error as Partial<mysql.QueryError>;
  const isRefusal = errno > 0 && sqlState !== undefined ? !PASSING_ERRORS.includes(errno) : isTlsFault(error);
  if (!isRefusal) return new Unreachable(address, error);
  const hint = errno === ACCESS_DENIED ? 'Give the password with "password: ${NAME}", or in MYSQL_PWD.' : undefined;
  return new OntideError('invalid', `${address.name}: ${reasonAt(address, error)}`, undefined, hint);
}

function bound({ type, value }: Parameter): string | number | null {
  if (value === null) return null;
  if (type === 'double' || type === 'boolean') return Number(value);
  if (type === 'timestamp') return lexical(type, value).replace('T', ' ').replace('Z', '');
  return type === 'term' ? String(value) : lexical(type, value);
}

export class MysqlSession implements Session {
  readonly #address: Address;
  readonly #tls: Tls | undefined;
  readonly #socket: Socket;
  readonly #connection: mysql.Connection;
  #fault: unknown;
  #isRunning = false;
  #wake = (): void => undefined;
  #closed: Promise<void> | undefined;

  private constructor(address: Address, tls: Tls | undefined) {
    const host = address.hosts.at(0)?.host || 'localhost';
    const port = address.hosts.at(0)?.port ?? DEFAULT_PORT;
    const path = parameterOf(address, ...SOCKET);
    this.#address = address;
    this.#tls = tls;
    this.#socket = path ? connect(path) : connect({ host, port, noDelay: true, keepAlive: true });
    this.#connection = mysql.createConnection({
      stream: this.#socket,
      host,
      port,
      user: address.user ?? userInfo().username,
      password: address.password,
      database: address.path || undefined,
      ssl: tls && { ...tls.options, verifyIdentity: tls.checksName },
      connectTimeout: connectPatience(address),
      charset: 'UTF8MB4_BIN',
      flags: ['-LOCAL_FILES'],
      rowsAsArray: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
      maxPreparedStatements: 32,
    });
    this.#connection.on('error', (error) => this.#fail(error));
    this.#socket.on('close', () => this.#fail(new Error('the connection was lost')));
  }

  static async open(given: Address, folder: string): Promise<MysqlSession> {
    const address = { ...given, password: given.password ?? process.env.MYSQL_PWD };
    const tls = tlsOf(address, folder);
    try {
      return await new MysqlSession(address, tls).run(...SETTINGS);
    } catch (error) {
      if (!tls?.isOptional || !isTlsFault(error)) throw error;
      return new MysqlSession(address, undefined).run(...SETTINGS);
    }
  }

  get isOpen(): boolean {
    return this.#fault === undefined;
  }

  async *pages(sql: string, parameters: readonly Parameter[]): AsyncGenerator<readonly Cells[]> {
    if (!this.isOpen) throw faultOf(this.#fault, this.#address);
    let page: Cells[] = [];
    let floats: boolean[] = [];
    const textOf = (value: string | number | Buffer | null, place: number): string | null =>
      value === null ? null : String(floats[place] ? shortestFloat(value as number) : value);
    this.#isRunning = true;
    this.#connection
      .execute(sql, parameters.map(bound))
      .on('fields', (fields: unknown) => {
        floats = (fields as mysql.FieldPacket[]).map(({ columnType }) => columnType === FLOAT);
      })
      .on('result', (row: unknown) => {
        if (page.push((row as Parameters<typeof textOf>[0][]).map(textOf)) < PAGE_ROWS) return;
        this.#connection.pause();
        this.#wake();
      })
      .on('error', (error) => this.#fail(error))
      .on('end', () => {
        this.#isRunning = false;
        this.#wake();
      });
    for (;;) {
      await this.#until(() => !this.#isRunning || page.length >= PAGE_ROWS);
      if (page.length === 0) return;
      const full = page;
      page = [];
      yield full;
      this.#connection.resume();
    }
  }

  /** For statements that give no rows. */
  async run(...statements: string[]): Promise<this> {
    let left = statements.length;
    for (const sql of statements) {
      this.#connection.query(sql, (error) => {
        if (error) return this.#fail(error);
        left--;
        this.#wake();
      });
    }
    try {
      await this.#until(() => left === 0);
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  setIdle(isIdle: boolean): void {
    if (isIdle) this.#socket.unref();
    else this.#socket.ref();
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  #fail(error: unknown): void {
    this.#fault ??= error;
    this.#wake();
  }

  async #until(holds: () => boolean): Promise<void> {
    while (this.isOpen && !holds()) await new Promise<void>((resolve) => (this.#wake = resolve));
    if (!this.isOpen) throw faultOf(this.#fault, this.#address);
  }

  async #close(): Promise<void> {
    const mustKill = this.#isRunning && this.isOpen;
    if (this.isOpen && !mustKill) this.#connection.end();
    this.#fail(new Error('the connection was closed'));
    await new Promise(setImmediate);
    this.#connection.destroy();
    this.#socket.destroy();
    if (!mustKill) return;
    // The server does not notice a closed connection until it has rows to send. It may have ended by itself.
    const killer = new MysqlSession(this.#address, this.#tls);
    await killer.run(`KILL ${this.#connection.threadId}`).catch(() => undefined);
    await killer.close();
  }
}
