// What the connectors to brokers have in common: their settings, and trying again for ever.

import { setTimeout as sleep } from 'node:timers/promises';
import { redact } from '../address.js';
import type { Address } from '../address.js';
import type { SourceEvent } from '../connector.js';
import type { MessageLayout } from './messages.js';

/** The files' contents, in PEM. */
export interface BrokerTls {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

export interface Broker {
  readonly address: Address;
  /** Absent for a plain connection. */
  readonly tls?: BrokerTls;
}

export interface BrokerSource extends Broker, MessageLayout {
  /** Where a first run begins. Absent unless the project says. */
  readonly start?: 'earliest' | 'latest';
}

/** Milliseconds. */
export const CONNECT_PATIENCE = 10_000;
const PAUSE = { first: 100, longest: 5000 };

export function hostsOf({ hosts }: Address, usualPort: number): { host: string; port: number }[] {
  return (hosts.length > 0 ? hosts : [{ host: '' }]).map(({ host, port }) => ({
    host: host || 'localhost',
    port: port ?? usualPort,
  }));
}

export function hostAndPort({ host, port }: { host: string; port: number }): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function warning(message: string): SourceEvent {
  return { kind: 'warning', warning: { message } };
}

/** The failure to reach a name with several addresses has no message of its own. */
export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return reasonOf(error.errors[0]);
  return error instanceof Error ? error.message.trim() : String(error);
}

/** Runs `connection` again whenever it fails, until the signal. It is told how many there have been before it. */
export async function* reconnecting(
  address: Address,
  signal: AbortSignal,
  connection: (count: number) => AsyncIterable<SourceEvent>,
): AsyncGenerator<SourceEvent> {
  const isOver = (): boolean => signal.aborted;
  for (let count = 0, pause = PAUSE.first; !isOver(); count++) {
    try {
      for await (const event of connection(count)) {
        if (isOver()) return;
        if (event.kind === 'caught-up') pause = PAUSE.first;
        yield event;
      }
    } catch (error) {
      if (!isOver()) yield { kind: 'outage', reason: `${address.name}: ${redact(reasonOf(error), address)}` };
    }
    // The sleep fails only when the signal ends it.
    await sleep(pause, undefined, { signal }).catch(() => undefined);
    pause = Math.min(2 * pause, PAUSE.longest);
  }
}

/** Rejects at the signal, without waiting for a client that cannot be told to stop. */
export function unless<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(new Error('stopped'));
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
