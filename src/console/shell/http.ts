// Requests to the service that gave the page. Paths are relative to the page, which may be under a proxy's path.

import { authorization } from '../../client/platform.js';
import { token as current } from './token.js';

export const BASE = new URL('.', location.href);

/** A refusal, from the service's problem document. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code?: string,
    readonly line?: number,
    readonly column?: number,
  ) {
    super(message);
  }
}

interface Sending {
  readonly method?: string;
  /** An object is sent as JSON. */
  readonly body?: string | object;
  readonly type?: string;
  readonly signal?: AbortSignal;
  /** In place of the console's. */
  readonly token?: string;
}

async function problemOf(response: Response): Promise<Problem> {
  const document = (await response.json().catch(() => ({}))) as Partial<Problem> & { detail?: string };
  const { detail = `the server replied with status ${response.status}`, code, line, column } = document;
  return new Problem(detail, response.status, code, line, column);
}

export async function request(path: string, sending: Sending = {}): Promise<Response> {
  const { method, body, type, signal, token = current.peek() } = sending;
  const isJson = typeof body === 'object';
  const sentAs = isJson ? 'application/json' : type;
  const response = await fetch(new URL(path, BASE), {
    method: method ?? (body === undefined ? 'GET' : 'POST'),
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      Accept: 'application/json',
      ...(sentAs && { 'Content-Type': sentAs }),
      ...authorization(token),
    },
    signal,
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : new Problem('the server cannot be reached', 0);
  });
  if (!response.ok) throw await problemOf(response);
  return response;
}

export async function requestJson<Reply>(path: string, sending?: Sending): Promise<Reply> {
  return (await (await request(path, sending)).json()) as Reply;
}
