// Puts a service on a port: HTTP, and WebSocket at /ws.

import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { waitUntil } from '../runtime/live/scheduler.js';
import type { Service } from '../runtime/live/service.js';
import { OntideError } from '../values/errors.js';
import { KIB } from '../values/limits.js';
import { Access } from './access.js';
import { createApp } from './app.js';
import { Backpressure, type Bounds } from './backpressure.js';
import { CHALLENGE, HttpError, PROBLEM_TYPE, problemDocument } from './problems.js';
import { EVENT_STREAM } from './routes/event-stream.js';
import { SOCKET_PATH } from './routes/service.js';
import { Connection } from './socket/connection.js';
import { limitedSocket } from './socket/limited-socket.js';
import type { Identity } from './tls.js';
import { protocolAmong } from './tokens.js';

interface ListenOptions {
  /** 0 takes a free one. */
  readonly port: number;
  readonly host: string;
  /** By default, what the project file says. */
  readonly access?: Access;
  readonly tls?: Identity;
  /** The URL template of the tiles under the console's maps. */
  readonly tiles?: string;
  readonly bounds?: Partial<Bounds>;
  /** Told of a fault in Ontide that a request brought out. */
  readonly onFault: (error: unknown) => void;
}

export interface Server {
  readonly url: string;
  /** It is no longer ready and begins no push. Takes up to so many milliseconds to answer what it has been asked. */
  finish(patience: number): Promise<boolean>;
  close(): Promise<void>;
}

/** Milliseconds that clients get to take their last messages, when the server stops. */
const GRACE = 1000;
/** Milliseconds of silence after which TCP asks whether a client is still there. */
const PROBE_AFTER = 60_000;
/**
 * Milliseconds for which an unused connection stays open. A request that meets its closing is lost, which with Node's
 * 5 seconds befalls a producer that pushes at that pace, or while the server is busy. Proxies give up after 60.
 */
const KEEP_OPEN = 120_000;
/** Many SPARQL clients put a query of any length in the URL, for which Node's 16 KiB are too few. */
const LONGEST_HEAD = 256 * KIB;
/** In minutes. */
const LONGEST_ARRIVAL = { head: 1, whole: 60 };
const CONNECTIONS = {
  keepAlive: true,
  keepAliveInitialDelay: PROBE_AFTER,
  keepAliveTimeout: KEEP_OPEN,
  maxHeaderSize: LONGEST_HEAD,
  headersTimeout: LONGEST_ARRIVAL.head * 60_000,
  requestTimeout: LONGEST_ARRIVAL.whole * 60_000,
};
const GOING_AWAY = 1001;

function refuse(socket: Duplex, error: HttpError): void {
  const body = problemDocument(error, error.status);
  const head = [
    `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}`,
    `Content-Type: ${PROBLEM_TYPE}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    ...(error.status === 401 ? [`WWW-Authenticate: ${CHALLENGE}`] : []),
    'Connection: close',
  ];
  socket.on('error', () => socket.destroy());
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

/** For a request that Node gives up on, which it would answer with a bare status. Undefined if the wire is at fault. */
function faultOfUnread({ code, message }: NodeJS.ErrnoException): HttpError | undefined {
  if (code === 'HPE_HEADER_OVERFLOW') {
    const what = `the URL and headers are larger than ${LONGEST_HEAD / KIB} KiB`;
    return new HttpError(431, 'limit', what, 'Send a long query by POST.');
  }
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') {
    const { head, whole } = LONGEST_ARRIVAL;
    const what = `the request has not come in time: its headers may take ${head} min, and all of it ${whole} min`;
    return new HttpError(408, 'limit', what, 'Send the rows in several parts.');
  }
  return code?.startsWith('HPE_') ? new HttpError(400, 'syntax', `not a valid HTTP request: ${message}`) : undefined;
}

function headWithoutUpgrade({ method, url, httpVersion, headersDistinct }: IncomingMessage): Buffer {
  const fields = Object.entries(headersDistinct).filter(([name]) => name !== 'upgrade');
  const lines = fields.flatMap(([name, values = []]) => values.map((value) => `${name}: ${value}\r\n`));
  return Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${lines.join('')}\r\n`, 'latin1');
}

function listenError(error: NodeJS.ErrnoException, { host, port }: ListenOptions): OntideError {
  if (error.code !== 'EADDRINUSE')
    return new OntideError('io', `cannot listen on ${host} port ${port}: ${error.message}`);
  const hint = 'Choose another with --port, or let --port 0 find a free one.';
  return new OntideError('io', `port ${port} on ${host} is already in use`, undefined, hint);
}

export async function listen(service: Service, options: ListenOptions): Promise<Server> {
  const { port, host, tls, onFault, access = new Access(service.project.access, { host }) } = options;
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: service.project.limits.message,
    WebSocket: limitedSocket(service.project),
    handleProtocols: protocolAmong,
  });
  const connections = new Set<Connection>();
  const unanswered = new Set<ServerResponse>();
  const pressure = new Backpressure((name) => service.streams.some((stream) => stream.name === name), options.bounds);
  const app = createApp(service, access, { pressure, sockets: () => connections.size }, onFault, options.tiles);
  const http = tls
    ? (await import('node:https')).createServer({ ...CONNECTIONS, ...tls }, app)
    : createServer(CONNECTIONS, app);

  // Node's own list lacks those that have not ended their TLS handshake, and they would hold up the stop.
  const wires = new Set<Duplex>();
  if (tls) http.on('connection', (wire: Duplex) => wires.add(wire.once('close', () => wires.delete(wire))));

  http.prependListener('request', (_, response: ServerResponse) => {
    unanswered.add(response.once('close', () => unanswered.delete(response)));
  });
  http.on('clientError', (error: NodeJS.ErrnoException, socket: Duplex) => {
    // Each further piece of a request that has been refused comes here too.
    if (socket.writableEnded) return;
    const fault = faultOfUnread(error);
    const isInMidReply = [...unanswered].some((each) => each.socket === socket && each.headersSent);
    if (fault && socket.writable && !isInMidReply) refuse(socket, fault);
    else socket.destroy();
  });
  http.on('upgrade', (request, socket, head) => {
    if (request.headers.upgrade?.toLowerCase() !== 'websocket') {
      // Some clients offer HTTP/2 with every request. Node has let go of the connection, so it is handed back.
      socket.unshift(Buffer.concat([headWithoutUpgrade(request), head]));
      return void http.emit(tls ? 'secureConnection' : 'connection', socket);
    }
    try {
      const pass = access.admit(request);
      if (request.url?.split('?')[0] !== SOCKET_PATH)
        throw new HttpError(404, 'unknown', `the WebSocket is at ${SOCKET_PATH}`);
      pass.demand('holder');
      sockets.handleUpgrade(request, socket, head, (client) => {
        const connection = new Connection(client, socket as Socket, pass, { service, pressure, onFault });
        connections.add(connection);
        client.once('close', () => connections.delete(connection));
      });
    } catch (error) {
      if (error instanceof HttpError) return refuse(socket, error);
      socket.destroy();
      onFault(error);
    }
  });

  try {
    await once(http.listen(port, host), 'listening');
  } catch (error) {
    throw listenError(error as NodeJS.ErrnoException, options);
  }
  http.on('error', onFault);

  return {
    url: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${(http.address() as AddressInfo).port}`,
    async finish(patience) {
      pressure.isStopping = true;
      let [responses, talking] = [[...unanswered], [...connections]];
      const isOver = (): boolean => {
        responses = responses.filter((each) => unanswered.has(each) && each.getHeader('Content-Type') !== EVENT_STREAM);
        talking = talking.filter((each) => connections.has(each) && !each.isAnswered);
        return responses.length + talking.length === 0;
      };
      await waitUntil(isOver, patience);
      return isOver();
    },
    async close() {
      const closed = new Promise((resolve) => http.close(resolve));
      for (const client of sockets.clients) client.close(GOING_AWAY, 'the service has stopped');
      const timer = setTimeout(() => {
        http.closeAllConnections();
        for (const wire of wires) wire.destroy();
        for (const client of sockets.clients) client.terminate();
      }, GRACE);
      await closed;
      clearTimeout(timer);
    },
  };
}
