// Node's HTTP and `ws`. Node 20 has no WebSocket, and its `fetch` gives up on a reply that takes minutes to begin.

import { request as plain, type IncomingMessage } from 'node:http';
import { request as secure } from 'node:https';
import { WebSocket } from 'ws';
import { authorization, CLOSED, NOT_LET_IN, type Platform, type Reply } from './platform.js';

/** Milliseconds to wait for the other side's farewell, which keeps the process alive. */
const FAREWELL = 250;

/** A name with several addresses fails with an error that has only a code. */
function reasonOf({ message, code }: NodeJS.ErrnoException): string {
  if (code === 'ECONNREFUSED') return 'nothing is listening there';
  if (/wrong version number|packet length too long/.test(message)) return 'it does not speak TLS';
  if (!/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code ?? '')) return message.trim() || String(code);
  return 'its certificate is not trusted. Name the file of its issuer in NODE_EXTRA_CA_CERTS';
}

function replyOf(response: IncomingMessage): Reply {
  const header = (name: string): string | undefined => response.headers[name.toLowerCase()]?.toString();
  return { status: response.statusCode ?? 0, header, body: response };
}

export const NODE: Platform = {
  send(url, { method, headers, body }, signal) {
    return new Promise((resolve, reject) => {
      (url.protocol === 'https:' ? secure : plain)(url, { method, headers, signal })
        .on('response', (response) => resolve(replyOf(response)))
        .on('error', (error) => reject(new Error(reasonOf(error))))
        .end(body);
    });
  },

  open(url, token, events) {
    // The server limits the size of an answer.
    const socket = new WebSocket(url, { maxPayload: 0, perMessageDeflate: false, headers: authorization(token) });
    let fault: string | undefined;
    socket.on('open', () => events.opened());
    socket.on('unexpected-response', (_, response) => {
      const reply = replyOf(response);
      if (NOT_LET_IN.includes(reply.status)) return events.refused(reply);
      fault = `it answers with status ${reply.status}`;
      socket.terminate();
    });
    socket.on('message', (data: Buffer) => events.received(data.toString()));
    socket.on('error', (error) => (fault ??= reasonOf(error)));
    socket.on('close', (_, reason) => events.closed(fault ?? (reason.toString() || CLOSED)));
    return {
      send: (text) => socket.send(text),
      close() {
        socket.close();
        setTimeout(() => socket.terminate(), FAREWELL).unref();
      },
    };
  },
};
