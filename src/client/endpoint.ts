// Where a server is, which token it takes, and how long to wait for it.

import { ClientError } from './errors.js';
import type { Platform } from './platform.js';
import type { ClientOptions } from './types.js';

const TIMEOUT = 30_000;
/** Timers take no more than 2^31 milliseconds, and a timeout may be doubled a few times. */
const LONGEST_TIMEOUT = 86_400_000;
/** Milliseconds between attempts. */
const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 5000;
/** At a server that has never answered. Its address is more likely wrong than it is to come back. */
const FIRST_ATTEMPTS = 3;

function baseOf(address: string): URL {
  let url: URL | undefined;
  try {
    url = new URL(address, (globalThis as { location?: { href: string } }).location?.href);
  } catch {
    // It is refused below.
  }
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    const message = `${JSON.stringify(address)} is not the URL of a server. Write it as in http://127.0.0.1:7878.`;
    throw new ClientError('invalid', message);
  }
  url.pathname = url.pathname.replace(url.protocol.startsWith('ws') ? /(\/ws)?\/*$/ : /\/*$/, '/');
  url.protocol = url.protocol.replace('ws', 'http');
  return url;
}

export class Endpoint {
  readonly platform: Platform;
  readonly timeout: number;
  hasAnswered = false;
  readonly #base: URL;
  readonly #token: string | undefined;

  constructor(platform: Platform, address: string, { timeout = TIMEOUT, token }: ClientOptions = {}) {
    if (!(timeout > 0)) throw new ClientError('invalid', 'timeout must be a positive number of milliseconds');
    this.platform = platform;
    this.timeout = Math.min(timeout, LONGEST_TIMEOUT);
    this.#base = baseOf(address);
    this.#token = token?.trim() || undefined;
    // What refuses it as a header would quote it.
    if (/[^!-~]/.test(this.#token ?? '')) {
      throw new ClientError('unauthorized', 'the token has a space, or a character that is not ASCII');
    }
  }

  /** No field, so that printing a client does not show it. */
  get token(): string | undefined {
    return this.#token;
  }

  /** For messages, so without a password. */
  get name(): string {
    return `${this.#base.origin}${this.#base.pathname.slice(0, -1)}`;
  }

  /** Below the path that a proxy may have put the server at. */
  url(path: string, parameters: Readonly<Record<string, string | undefined>> = {}): URL {
    const url = new URL(path, this.#base);
    for (const [name, value] of Object.entries(parameters)) if (value !== undefined) url.searchParams.set(name, value);
    return url;
  }

  /** After so many failures in a row, or undefined to give up. It is random, so that clients do not all come at once. */
  pauseAfter(failures: number): number | undefined {
    if (!this.hasAnswered && failures >= FIRST_ATTEMPTS) return undefined;
    return (Math.min(FIRST_PAUSE * 2 ** (failures - 1), LONGEST_PAUSE) * (1 + Math.random())) / 2;
  }

  /** It grows each time that it runs out, since a large message on a slow line looks like silence. */
  patienceAfter(timeouts: number): number {
    return this.timeout * 2 ** Math.min(timeouts, 4);
  }

  unreachable(reason: string): ClientError {
    return new ClientError('io', `cannot reach ${this.name}: ${reason}`, { isUnreachable: true });
  }
}
