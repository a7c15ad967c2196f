// The two things that a client needs of where it runs: an HTTP exchange and a WebSocket.

export interface Request {
  readonly method: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array<ArrayBuffer>;
}

export interface Reply {
  readonly status: number;
  header(name: string): string | undefined;
  readonly body: AsyncIterable<Uint8Array>;
}

export interface SocketEvents {
  opened(): void;
  received(text: string): void;
  /** In place of `closed`, if the server does not let this client in. */
  refused(reply: Reply): void;
  closed(reason: string): void;
}

export interface Socket {
  send(text: string): void;
  close(): void;
}

export interface Platform {
  send(url: URL, request: Request, signal: AbortSignal): Promise<Reply>;
  open(url: URL, token: string | undefined, events: SocketEvents): Socket;
}

export const CLOSED = 'the connection was closed';

/** The statuses after which it is no use to try again. */
export const NOT_LET_IN = [401, 403];

export function authorization(token: string | undefined): Record<string, string> {
  return token === undefined ? {} : { Authorization: `Bearer ${token}` };
}
