// Posts each message to a URL, one at a time. A redirect is not followed, since it would take the headers elsewhere.

import { createHash } from 'node:crypto';
import * as http from 'node:http';
import * as https from 'node:https';
import type { Webhook } from '../project/outputs.js';
import { PATIENCE, Refusal, type Destination } from './destination.js';

function refusalOf({ statusCode = 0, headers }: http.IncomingMessage): Refusal {
  const remark = statusCode >= 300 && statusCode < 400 ? ', and redirects are not followed' : '';
  const asked = headers['retry-after'] ?? '';
  const pause = /^\d+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now();
  return new Refusal(`the reply was ${statusCode} ${http.STATUS_CODES[statusCode] ?? ''}`.trim() + remark, pause || 0);
}

export function webhook(output: string, { url, headers, tls, address }: Webhook): Destination {
  const { Agent, request } = address.scheme === 'https' ? https : http;
  const agent = new Agent({ ...tls, keepAlive: true });
  const auth = address.user === undefined ? undefined : `${address.user}:${address.password ?? ''}`;
  return {
    inFlight: 1,
    reset: () => agent.destroy(),
    send(message) {
      const body = Buffer.from(message);
      // A message has its instant in it, and is the same each time that it is sent.
      const key = createHash('sha256').update(`${output}\n`).update(body).digest('hex');
      const all = {
        'content-type': 'application/json',
        ...headers,
        'content-length': body.length,
        'idempotency-key': key,
      };
      return new Promise((resolve, reject) => {
        const post = request(url, { method: 'POST', agent, auth, headers: all }, (reply) => {
          reply.on('error', () => undefined).resume();
          if (Math.floor((reply.statusCode ?? 0) / 100) === 2) resolve();
          else reject(refusalOf(reply));
        });
        const timer = setTimeout(
          () => post.destroy(new Refusal(`there was no reply in ${PATIENCE / 1000} s`)),
          PATIENCE,
        );
        post.on('error', reject).on('close', () => {
          clearTimeout(timer);
          reject(new Refusal('the connection was closed'));
        });
        post.end(body);
      });
    },
  };
}
