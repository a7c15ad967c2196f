// A connection to PostgreSQL, which gives every value as text.

import { connect } from 'node:net';
import pg from 'pg';
import Cursor from 'pg-cursor';
import type { Parameter } from '../../../plan/database.js';
import { OntideError } from '../../../values/errors.js';
import { lexical } from '../../../values/lexical.js';
import { reasonAt, type Address } from '../../address.js';
import { connectPatience, PAGE_ROWS, parameterOf, Unreachable } from '../driver.js';
import type { Cells, Session } from '../driver.js';
import { isTlsFault, TLS_PARAMETERS, tlsOf } from '../tls.js';
import { SPELLING } from './spelling.js';

export const PARAMETERS = [...TLS_PARAMETERS, 'host', 'port', 'dbname', 'options', 'applicationname', 'connecttimeout'];

const AS_TEXT = { getTypeParser: () => (text: string) => text } as unknown as pg.CustomTypesConfig;
const SETTINGS = Object.entries({ ...SPELLING, client_encoding: 'UTF8', standard_conforming_strings: 'on' })
  .map(([name, value]) => `SET ${name} = '${value}'`)
  .join('; ');
/** A broken connection, too many of them, and a server that starts or stops. */
const PASSING_STATES = /^(08|53300|57P0[123])/;
const KEEP_ALIVE_MS = 10_000;
const CANCEL_REQUEST = 80_877_102;

const HINTS = new Map([
  ['28P01', 'Give the password with "password: ${NAME}", or in PGPASSWORD.'],
  ['3D000', 'The name of the database is the path of the URL.'],
]);

/** What the server said no to, with its SQLSTATE. */
export class Refusal extends OntideError {
  constructor(
    address: Address,
    error: unknown,
    readonly state = '',
  ) {
    super('invalid', `${address.name}: ${reasonAt(address, error)}`, undefined, HINTS.get(state));
  }
}

function faultOf(error: unknown, given: Address): OntideError {
  if (error instanceof OntideError) return error;
  const address = { ...given, password: given.password ?? process.env.PGPASSWORD };
  if (error instanceof pg.DatabaseError) {
    return PASSING_STATES.test(error.code ?? '')
      ? new Unreachable(address, error)
      : new Refusal(address, error, error.code);
  }
  if (/SASL|password/.test(String(error))) return new Refusal(address, 'the server asks for a password', '28P01');
  return isTlsFault(error) ? new Refusal(address, error) : new Unreachable(address, error);
}

/** What the URL leaves out, pg takes from PGHOST, PGUSER, PGPASSWORD and their kin. */
async function connectClient(address: Address, folder: string, isReplication: boolean): Promise<pg.Client> {
  const tls = tlsOf(address, folder, 'PG');
  const config = {
    host: parameterOf(address, 'host') ?? address.hosts.at(0)?.host,
    port: Number(parameterOf(address, 'port')) || address.hosts.at(0)?.port,
    user: address.user,
    password: address.password,
    database: parameterOf(address, 'dbname') ?? address.path,
    options: parameterOf(address, 'options'),
    application_name: parameterOf(address, 'applicationname'),
    fallback_application_name: 'ontide',
    connectionTimeoutMillis: connectPatience(address),
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    types: AS_TEXT,
    replication: isReplication ? 'database' : undefined,
  };
  const attempt = async (ssl: pg.ClientConfig['ssl']): Promise<pg.Client> => {
    // Whoever uses it next hears of the failure.
    const client = new pg.Client({ ...config, ssl }).on('error', () => undefined);
    try {
      await client.connect();
      await client.query(isReplication ? SETTINGS : `${SETTINGS}; SET default_transaction_read_only = on`);
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
  };
  if (!tls) return attempt(false);
  try {
    return await attempt({ ...tls.options, ...(tls.checksName ? {} : { checkServerIdentity: () => undefined }) });
  } catch (error) {
    if (tls.isOptional && isTlsFault(error)) return attempt(false);
    throw error;
  }
}

function textOf({ type, value }: Parameter): string | null {
  return value === null ? null : type === 'double' || type === 'term' ? String(value) : lexical(type, value);
}

export class PostgresSession implements Session {
  readonly client: pg.Client;
  readonly #address: Address;
  #isOpen = true;
  #isRunning = false;
  #closed: Promise<void> | undefined;

  private constructor(client: pg.Client, address: Address) {
    this.client = client;
    this.#address = address;
    client.on('error', () => (this.#isOpen = false));
  }

  /** One for replication may write, since it makes the publication. It takes only statements with no parameters. */
  static async open(address: Address, folder: string, isReplication = false): Promise<PostgresSession> {
    try {
      return new PostgresSession(await connectClient(address, folder, isReplication), address);
    } catch (error) {
      throw faultOf(error, address);
    }
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  async run(sql: string): Promise<readonly Cells[]> {
    return (await this.#running(this.client.query({ text: sql, rowMode: 'array' }))).rows;
  }

  async *pages(sql: string, parameters: readonly Parameter[]): AsyncGenerator<readonly Cells[]> {
    const cursor = new Cursor<Cells>(sql, parameters.map(textOf), { rowMode: 'array', types: AS_TEXT });
    this.client.query(cursor);
    for (;;) {
      // A cursor that loses its connection just as it ends never calls back.
      let fail: (error: unknown) => void = () => undefined;
      const page = await this.#running(
        new Promise<Cells[]>((resolve, reject) => {
          fail = reject;
          this.client.once('error', fail);
          cursor.read(PAGE_ROWS).then(resolve, reject);
        }),
      ).finally(() => this.client.off('error', fail));
      if (page.length === 0) return;
      yield page;
    }
  }

  setIdle(isIdle: boolean): void {
    const socket = this.client.connection.stream as ReturnType<typeof connect>;
    if (isIdle) socket.unref();
    else socket.ref();
  }

  close(): Promise<void> {
    this.#isOpen = false;
    return (this.#closed ??= this.#close());
  }

  async #running<Result>(work: Promise<Result>): Promise<Result> {
    this.#isRunning = true;
    try {
      return await work;
    } catch (error) {
      throw faultOf(error, this.#address);
    } finally {
      this.#isRunning = false;
    }
  }

  async #close(): Promise<void> {
    const cancelled = this.#isRunning ? this.#cancel() : undefined;
    // A server that is out of reach would never answer the goodbye.
    this.client.end().catch(() => undefined);
    await new Promise(setImmediate);
    this.client.connection.stream.destroy();
    await cancelled;
  }

  /** The server does not notice a closed connection until it has rows to send. */
  #cancel(): Promise<void> {
    const { host, port, processID, secretKey } = this.client as pg.Client & { processID: number; secretKey: number };
    const request = Buffer.alloc(16);
    [request.length, CANCEL_REQUEST, processID, secretKey].forEach((word, i) => request.writeInt32BE(word, 4 * i));
    const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    return new Promise((resolve) => {
      socket.on('error', () => undefined).on('close', () => resolve());
      socket
        .setTimeout(1000, () => socket.destroy())
        .end(request)
        .resume();
    });
  }
}
