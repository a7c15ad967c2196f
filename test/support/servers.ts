// Real servers for tests: finds their programs, and runs each on a free loopback port, in a folder of its own.

import { execFileSync, spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const HOST = '127.0.0.1';

const POSTGRES_VERSIONS = '/usr/lib/postgresql';
const START_PATIENCE_MS = 60_000;
const POLL_MS = 25;

export function findProgram(name: string): string | undefined {
  const versions = existsSync(POSTGRES_VERSIONS) ? readdirSync(POSTGRES_VERSIONS) : [];
  const folders = [
    ...versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(POSTGRES_VERSIONS, version, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    '/usr/local/sbin',
  ];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** For `describe.skipIf`. Under CI=true a missing program fails the file instead. */
export function lacks(...programs: string[]): boolean {
  const missing = programs.filter((name) => !findProgram(name)).join(', ');
  if (!missing) return false;
  if (process.env.CI === 'true') throw new Error(`these tests need ${missing}`);
  process.stderr.write(`Skipping the tests that need ${missing}.\n`);
  return true;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, HOST);
    socket.on('error', () => resolve(false));
    socket.on('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

export interface Place {
  readonly port: number;
  readonly folder: string;
}

export interface ServerRecipe {
  readonly program: string;
  /** Called at each start. */
  readonly args: (place: Place) => readonly string[];
  /** Called once, before the first start. `run` runs another program to its end, as the server's user. */
  readonly prepare?: (place: Place, run: (program: string, args: readonly string[]) => void) => void;
  /** By default, whether its port takes connections. A rejection counts as no. */
  readonly isReady?: (place: Place) => Promise<boolean>;
  /** Who runs it when the tests run as root. */
  readonly user?: string;
  /** SIGTERM by default. */
  readonly stopSignal?: NodeJS.Signals;
}

export interface TestServer extends Place {
  /** Keeps its folder, and its port for `start`. */
  stop(signal?: NodeJS.Signals): Promise<void>;
  start(): Promise<void>;
  restart(signal?: NodeJS.Signals): Promise<void>;
  /** Stops it, and removes its folder. */
  remove(): Promise<void>;
}

function idsOf(user: string | undefined): { uid: number; gid: number } | undefined {
  if (user === undefined || process.getuid?.() !== 0) return undefined;
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, user], { encoding: 'utf8' })));
  return { uid, gid };
}

export async function startServer(recipe: ServerRecipe): Promise<TestServer> {
  const place = { port: await freePort(), folder: mkdtempSync(join(tmpdir(), `ontide-${recipe.program}-`)) };
  const ids = idsOf(recipe.user);
  const options = { cwd: place.folder, ...ids };
  const isReady = recipe.isReady ?? (({ port }) => accepts(port));
  let running: { child: ChildProcess; ended: Promise<unknown> } | undefined;

  async function stop(signal = recipe.stopSignal ?? 'SIGTERM'): Promise<void> {
    running?.child.kill(signal);
    await running?.ended;
  }

  async function start(): Promise<void> {
    const child = spawn(findProgram(recipe.program) ?? recipe.program, recipe.args(place), options);
    let log = '';
    for (const output of [child.stdout, child.stderr]) {
      output.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-4000)));
    }
    running = { child, ended: once(child, 'exit').finally(() => (running = undefined)) };
    const deadline = Date.now() + START_PATIENCE_MS;
    while (!(await isReady(place).catch(() => false))) {
      if (!running || Date.now() > deadline) throw new Error(`${recipe.program} did not start:\n${log}`);
      await sleep(POLL_MS);
    }
  }

  async function remove(): Promise<void> {
    await stop();
    rmSync(place.folder, { recursive: true, force: true });
  }

  try {
    if (ids) chownSync(place.folder, ids.uid, ids.gid);
    recipe.prepare?.(place, (program, args) => {
      execFileSync(findProgram(program) ?? program, args, { ...options, stdio: 'pipe' });
    });
    await start();
  } catch (error) {
    await remove();
    throw error;
  }
  return { ...place, stop, start, restart: (signal) => stop(signal).then(start), remove };
}
