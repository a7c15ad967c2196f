// Connects to a NATS server. The client's own way cannot be stopped, and leaves the socket of a silent server open.

import { once } from 'node:events';
import { connect } from 'node:net';
import type { Socket } from 'node:net';
import { NatsConnectionImpl, setTransportFactory } from '@nats-io/transport-node';
import type { ConnectionOptions, NatsConnection } from '@nats-io/transport-node';
import { NodeTransport } from '@nats-io/transport-node/lib/node_transport.js';
import { CONNECT_PATIENCE } from '../reconnect.js';
import { hostAndPort, hostsOf } from './broker.js';
import type { Broker } from './broker.js';

/** The factory of transports is global, so the signal travels with the options. */
interface Options extends ConnectionOptions {
  readonly signal?: AbortSignal;
}

const USUAL_PORT = 4222;
/** Milliseconds. */
export const PING_INTERVAL = 5000;

class StoppableTransport extends NodeTransport {
  #dialled: Socket | undefined;

  override async dial({ hostname: host, port }: { hostname: string; port: number }): Promise<Socket> {
    const { signal } = this.options as Options;
    signal?.throwIfAborted();
    const socket = (this.#dialled = connect({ host, port, noDelay: true }));
    // With no error, since the client removes all listeners from its socket now and then.
    signal?.addEventListener('abort', () => socket.destroy());
    const closed = once(socket, 'close').then(() => Promise.reject(new Error('the connection was closed')));
    await Promise.race([once(socket, 'connect'), closed]);
    return socket;
  }

  override async close(fault?: Error): Promise<void> {
    await super.close(fault);
    this.#dialled?.destroy();
  }
}

/** The client does not reconnect. The signal destroys its socket, and must come in the end. */
export function connectToNats({ address, tls }: Broker, signal: AbortSignal): Promise<NatsConnection> {
  const { user, password, parameters } = address;
  const options: Options = {
    servers: hostsOf(address, USUAL_PORT).map(hostAndPort),
    name: 'ontide',
    reconnect: false,
    timeout: CONNECT_PATIENCE,
    pingInterval: PING_INTERVAL,
    signal,
    ...(user && password ? { user, pass: password } : { token: parameters.get('token') ?? password }),
    ...(tls && { tls }),
  };
  setTransportFactory({ factory: () => new StoppableTransport() });
  return NatsConnectionImpl.connect(options);
}
