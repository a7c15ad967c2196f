// A browser's `fetch` and `WebSocket`.

import { authorization, CLOSED, NOT_LET_IN, type Platform, type Reply, type Socket } from './platform.js';
import { TOKEN_PROTOCOL } from './protocol.js';

interface WebSocket extends Socket {
  onopen: () => void;
  onmessage: (event: { data: string }) => void;
  onclose: (event: { reason: string }) => void;
}

/** Not every browser can iterate a stream. */
async function* chunksOf(body: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader();
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) yield next.value;
}

/** The server picks the first, so its reply does not repeat the token. */
function protocolsFor(token: string | undefined): string[] {
  if (token === undefined) return [];
  return ['ontide', TOKEN_PROTOCOL + encodeURIComponent(token).replaceAll('(', '%28').replaceAll(')', '%29')];
}

/** A browser does not say why a socket has not opened, so the same is asked by HTTP. */
async function refusalAt(url: URL, token: string | undefined, signal: AbortSignal): Promise<Reply | undefined> {
  const request = { method: 'GET', headers: authorization(token) };
  const reply = await WEB.send(new URL(url.href.replace('ws', 'http')), request, signal).catch(() => undefined);
  return reply && NOT_LET_IN.includes(reply.status) ? reply : undefined;
}

export const WEB: Platform = {
  async send(url, request, signal) {
    const { status, headers, body } = await fetch(url, { ...request, signal });
    return { status, header: (name) => headers.get(name) ?? undefined, body: chunksOf(body) };
  },

  open(url, token, events) {
    const { WebSocket } = globalThis as unknown as { WebSocket: new (url: string, protocols: string[]) => WebSocket };
    const socket = new WebSocket(url.href, protocolsFor(token));
    const closing = new AbortController();
    socket.onopen = () => {
      socket.onclose = ({ reason }) => events.closed(reason || CLOSED);
      events.opened();
    };
    socket.onmessage = ({ data }) => events.received(data);
    socket.onclose = () =>
      void refusalAt(url, token, closing.signal).then((reply) =>
        reply ? events.refused(reply) : events.closed(CLOSED),
      );
    return {
      send: (text) => socket.send(text),
      close() {
        closing.abort();
        socket.close();
      },
    };
  },
};
