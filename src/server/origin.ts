// Keeps out pages from other sites. A browser lets any page open a socket or post a form to any server, and says in
// Origin whose page it is. Other clients send no Origin, or one that they make up.

import type { IncomingMessage } from 'node:http';
import { HttpError } from './problems.js';

/** A browser sends a scheme and a host with no path, or `null`. No page has the scheme of a WebSocket. */
const PAGE_ORIGIN = /^(?:null|(?!wss?:)[a-z][a-z\d+.-]*:\/\/[^/]*)$/i;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

function hostnameOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}

/** Client libraries often name the server without its port, or localhost, so both are let in. */
export function refusalOfOrigin({ headers: { origin, host } }: IncomingMessage): HttpError | undefined {
  if (origin === undefined || !PAGE_ORIGIN.test(origin)) return undefined;
  const hostname = hostnameOf(origin);
  if (hostname && (LOOPBACK.includes(hostname) || hostname === hostnameOf(`http://${host}`))) return undefined;
  const message = `a page from another site may not use this service, and the Origin is ${origin.slice(0, 200)}`;
  return new HttpError(403, 'invalid', message, 'A client that is not a browser can leave that header out.');
}
