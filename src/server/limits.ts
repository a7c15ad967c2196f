// What the server will take, and from whom.

import type { IncomingMessage } from 'node:http';

/** Of a body of rows, and of a WebSocket message. */
export const MOST_ROW_BYTES = 32 << 20;
export const MOST_QUERY_BYTES = 1 << 20;
export const MOST_SUBSCRIPTIONS_A_SOCKET = 1000;

/** A browser lets any page open a socket or post a form to any server, and says in Origin whose page it is. */
export function isFromAnotherSite({ headers: { origin, host } }: IncomingMessage): boolean {
  if (origin === undefined) return false;
  return !URL.canParse(origin) || new URL(origin).host !== host?.toLowerCase();
}
