// Reads a WebSocket message from a client, and says what is wrong with one that is malformed.

import type * as z from 'zod';
import type { Id } from '../../client/protocol.js';
import { isJsonObject } from '../../languages/json.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { quoted, read } from '../reading.js';
import { CLIENT_MESSAGES, id, type clientMessage } from '../schemas/socket.js';

export type ClientMessage = z.output<typeof clientMessage>;

const TYPES = Object.keys(CLIENT_MESSAGES) as ClientMessage['type'][];

/** Whatever else is wrong with a message, its error can carry this. */
export function idOf(value: unknown): Id | undefined {
  return isJsonObject(value) ? id.safeParse(value.id).data : undefined;
}

export function readClientMessage(value: unknown): ClientMessage {
  if (!isJsonObject(value)) throw new OntideError('invalid', 'a message must be a JSON object');
  const type = TYPES.find((known) => known === value.type);
  if (type) return read(CLIENT_MESSAGES[type], value, { noun: 'key', intro: `The keys of ${type} are` });
  const asked = typeof value.type === 'string' ? value.type : undefined;
  const message = asked === undefined ? 'a message needs a "type"' : `unknown message type ${quoted(asked)}`;
  throw new OntideError('invalid', message, undefined, choices('The types are', asked ?? '', TYPES));
}
