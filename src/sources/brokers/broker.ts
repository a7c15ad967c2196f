// What the connectors to brokers have in common: their settings, the names of their sessions, and their outages.

import { createHash, randomUUID } from 'node:crypto';
import { reasonAt } from '../address.js';
import type { Address } from '../address.js';
import type { FollowOptions, SourceEvent } from '../connector.js';
import type { StreamDefinition } from '../definition.js';
import { reconnecting, type Reconnection } from '../reconnect.js';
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

const PAUSES = { first: 100, longest: 5000 };

export function hostsOf({ hosts }: Address, usualPort: number): { host: string; port: number }[] {
  return (hosts.length > 0 ? hosts : [{ host: '' }]).map(({ host, port }) => ({
    host: host || 'localhost',
    port: port ?? usualPort,
  }));
}

export function hostAndPort({ host, port }: { host: string; port: number }): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Hexadecimal digits that tell a stream's sessions from all others. They last only as long as the store's identity. */
export function sessionMark({ source }: StreamDefinition, { identity }: FollowOptions): string {
  return createHash('sha256')
    .update(`${identity ?? randomUUID()} ${source.name}`)
    .digest('hex');
}

/** Any failure of a broker may pass. */
export function followBroker(
  { address }: Broker,
  signal: AbortSignal,
  connect: Reconnection['connect'],
): AsyncIterable<SourceEvent> {
  const explain = (error: unknown): string => `${address.name}: ${reasonAt(address, error)}`;
  return reconnecting({ pauses: PAUSES, connect, explain }, signal);
}
