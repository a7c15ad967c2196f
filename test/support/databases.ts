// PostgreSQL and MariaDB for tests, each with a database `plant` and a superuser who needs no password.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { HOST, startServer } from './servers.js';
import type { Place, ServerRecipe, TestServer } from './servers.js';

export const POSTGRES_PROGRAMS = ['initdb', 'postgres', 'openssl'];
export const MARIADB_PROGRAMS = ['mariadb-install-db', 'mariadbd', 'openssl'];

export interface TestDatabase extends TestServer {
  readonly url: string;
  /** The certificate that it shows, made out to `localhost`. */
  readonly certificate: string;
  /** Over a connection of its own. Gives the first column of the rows, as text. */
  sql(text: string): Promise<string[]>;
}

function certify(run: Parameters<NonNullable<ServerRecipe['prepare']>>[1]): void {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key.pem'];
  run('openssl', ['req', '-x509', ...key, '-subj', '/CN=localhost', '-out', 'certificate.pem']);
}

export async function connectPostgres(port: number, database = 'plant'): Promise<pg.Client> {
  const client = new pg.Client({ host: HOST, port, user: 'postgres', database }).on('error', () => undefined);
  await client.connect();
  return client;
}

/** `settings` is asked at each start. Users other than `postgres` need their password. */
export async function startPostgres(settings: () => Record<string, string> = () => ({})): Promise<TestDatabase> {
  const sql = async (port: number, text: string, database?: string): Promise<string[]> => {
    const client = await connectPostgres(port, database);
    const result = await client.query<unknown[]>({ text, rowMode: 'array' }).finally(() => client.end());
    return [result].flat().flatMap(({ rows }) => rows.map(([first]) => String(first)));
  };
  const server = await startServer({
    program: 'postgres',
    user: 'postgres',
    stopSignal: 'SIGINT',
    prepare: ({ folder }, run) => {
      run('initdb', ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync']);
      writeFileSync(join(folder, 'data/pg_hba.conf'), 'host all postgres all trust\nhost all all all scram-sha-256\n');
      certify(run);
    },
    args: ({ port, folder }) => {
      const all = {
        listen_addresses: HOST,
        unix_socket_directories: '',
        wal_level: 'logical',
        fsync: 'off',
        ssl: 'on',
        ssl_cert_file: join(folder, 'certificate.pem'),
        ssl_key_file: join(folder, 'key.pem'),
        // None of these may show in what is read.
        timezone: 'America/New_York',
        datestyle: 'SQL, DMY',
        bytea_output: 'escape',
        ...settings(),
      };
      return ['-D', 'data', '-p', String(port), ...Object.entries(all).flatMap((pair) => ['-c', pair.join('=')])];
    },
    isReady: ({ port }) => sql(port, 'SELECT 1', 'postgres').then(() => true),
  });
  await sql(server.port, 'CREATE DATABASE plant', 'postgres');
  return {
    ...server,
    url: `postgres://postgres@${HOST}:${server.port}/plant`,
    certificate: join(server.folder, 'certificate.pem'),
    sql: (text) => sql(server.port, text),
  };
}

export async function startMariadb(): Promise<TestDatabase> {
  const sql = async (port: number, text: string, database?: string): Promise<string[]> => {
    const options = { host: HOST, port, user: 'root', database, multipleStatements: true, rowsAsArray: true };
    const connection = await mysql.createConnection(options);
    const [rows] = await connection.query(text).finally(() => connection.destroy());
    return Array.isArray(rows) ? rows.filter(Array.isArray).map(([first]) => String(first)) : [];
  };
  const common = ({ folder }: Place): string[] => [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    '--innodb-log-file-size=16M',
    '--innodb-flush-log-at-trx-commit=2',
  ];
  const server = await startServer({
    program: 'mariadbd',
    user: 'mysql',
    prepare: (place, run) => {
      run('mariadb-install-db', [...common(place), '--auth-root-authentication-method=normal', '--skip-test-db']);
      certify(run);
    },
    args: (place) => [
      ...common(place),
      `--port=${place.port}`,
      `--bind-address=${HOST}`,
      `--socket=${join(place.folder, 'socket')}`,
      `--ssl-cert=${join(place.folder, 'certificate.pem')}`,
      `--ssl-key=${join(place.folder, 'key.pem')}`,
      '--default-time-zone=-05:00',
    ],
    isReady: ({ port }) => sql(port, 'SELECT 1').then(() => true),
  });
  await sql(server.port, 'CREATE DATABASE plant CHARACTER SET utf8mb4');
  return {
    ...server,
    url: `mysql://root@${HOST}:${server.port}/plant`,
    certificate: join(server.folder, 'certificate.pem'),
    sql: (text) => sql(server.port, text, 'plant'),
  };
}
