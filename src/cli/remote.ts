// What the commands that talk to a running server have in common: its address, and its errors in their words.

import { Endpoint } from '../client/endpoint.js';
import { ClientError } from '../client/errors.js';
import { NODE } from '../client/node-platform.js';
import type { Remark } from '../client/protocol.js';
import { call, jsonOf } from '../client/requests.js';
import type { Vocabulary } from '../server/shapes.js';
import { OntideError, type Diagnostic, type ErrorCode, type SourceText } from '../values/errors.js';
import { UsageError } from './report.js';

export interface RemoteOptions {
  readonly url: string;
  readonly token?: string;
}

const START_HINT =
  'Start a server with ontide serve, or give the address of yours with --url. With TLS it begins with https.';
const TOKEN_HINT = 'Set ONTIDE_TOKEN, or give --token.';

export function endpointAt({ url, token }: RemoteOptions): Endpoint {
  try {
    return new Endpoint(NODE, url, { token });
  } catch (error) {
    if (error instanceof ClientError && error.code === 'unauthorized') throw new UsageError(error.message, TOKEN_HINT);
    throw new UsageError('--url is not the URL of a server', 'Write it as in http://127.0.0.1:7878.');
  }
}

export function look<Value extends object>(endpoint: Endpoint, path: string): Promise<Value> {
  const request = { method: 'GET', path, isRepeatable: true };
  return call(endpoint, request, (reply) => jsonOf<Value>(endpoint, reply));
}

export async function prefixesAt(endpoint: Endpoint): Promise<Vocabulary['prefixes']> {
  return (await look<Vocabulary>(endpoint, 'vocabulary')).prefixes;
}

/** `source` is the text that was sent, which the server calls `query`. */
export function diagnosticOf({ message, file = 'query', line, column = 1 }: Remark, source?: SourceText): Diagnostic {
  if (line === undefined) return { message };
  if (!source || file !== 'query') return { message, location: { file, line, column } };
  const excerpt = source.text.split(/\r\n?|\n/)[line - 1];
  return { message, location: { file: source.name, line, column, excerpt } };
}

/** Anything but a client's error is given back as it is. */
export function faultOf(error: unknown, source?: SourceText, awayHint = START_HINT): unknown {
  if (!(error instanceof ClientError)) return error;
  const { message, location } = diagnosticOf(error, source);
  if (error.code === 'unauthorized')
    return new OntideError(error.code, message.replace(/\. .*/, ''), undefined, TOKEN_HINT);
  // A command prints no code, so the reasons for which a subscription ends need none of their own.
  const code: ErrorCode = error.code === 'io' ? 'io' : 'invalid';
  return new OntideError(code, message, location, error.isUnreachable ? awayHint : undefined);
}
