// `ontide/client`: a running server, from a browser. Node is given node.ts in its place.

import { RemoteClient } from './client.js';
import { Endpoint } from './endpoint.js';
import type { Client, ClientOptions } from './types.js';
import { WEB } from './web-platform.js';

export { ClientError } from './errors.js';
export type { Answer, Binding, ChangeReport, Changes, ErrorCode, Progress } from './protocol.js';
export type { Receipt, RejectedRow, Remark, Resent, Term } from './protocol.js';
export type { ChangeOptions, Client, ClientOptions, ConnectionState, PushOptions, QueryResult } from './types.js';
export type { SubscribeOptions, Subscription } from './types.js';

/** `url` is the server's, as in `http://127.0.0.1:7878`. On a page it may be relative. Nothing is sent until it is used. */
export function connect(url: string, options: ClientOptions = {}): Client {
  return new RemoteClient(new Endpoint(WEB, String(url), options), options);
}
