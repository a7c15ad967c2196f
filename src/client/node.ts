// `ontide/client` as Node gets it. Its types are those of index.ts.

import { RemoteClient } from './client.js';
import { Endpoint } from './endpoint.js';
import { NODE } from './node-platform.js';
import type { Client, ClientOptions } from './types.js';

export * from './index.js';

export function connect(url: string, options: ClientOptions = {}): Client {
  return new RemoteClient(new Endpoint(NODE, String(url), options), options);
}
