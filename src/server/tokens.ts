// Finds the tokens that a request shows, and tells what they allow.

import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { TOKEN_PROTOCOL } from '../client/protocol.js';
import { ROLES, type Grant, type Role } from '../runtime/project/access.js';
import { HttpError } from './problems.js';

/** A `holder` has any token, and `anyone` needs none. */
export type Need = Role | 'holder' | 'anyone';

const PARAMETER = 'access_token=';

/** What one request or socket may do. */
export class Pass {
  readonly #roles: ReadonlySet<Role>;
  readonly #hasShownToken: boolean;

  constructor(roles: Iterable<Role>, hasShownToken: boolean) {
    this.#roles = new Set(roles);
    this.#hasShownToken = hasShownToken;
  }

  allows(need: Need): boolean {
    if (need === 'anyone' || this.#roles.has('admin')) return true;
    return need === 'holder' ? this.#roles.size > 0 : this.#roles.has(need);
  }

  demand(need: Need): void {
    if (this.allows(need)) return;
    if (this.#roles.size > 0) {
      const message = `this takes the ${need} token, and the one given may only ${[...this.#roles].join(' and ')}`;
      throw new HttpError(403, 'forbidden', message);
    }
    if (this.#hasShownToken) throw new HttpError(401, 'unauthorized', "the token is not one of this server's");
    throw new HttpError(401, 'unauthorized', 'this server needs a token', 'Send it as Authorization: Bearer TOKEN.');
  }
}

/** Many SPARQL clients can send only a user and a password. */
function inAuthorization(header = ''): string[] {
  const [, scheme = '', value] = /^(\w+) +(\S+)$/.exec(header) ?? [];
  if (scheme.toLowerCase() === 'bearer') return [value];
  return scheme.toLowerCase() === 'basic' ? [passwordIn(Buffer.from(value, 'base64').toString())] : [];
}

function passwordIn(login: string): string {
  return login.slice(login.indexOf(':') + 1);
}

function firstAfter(prefix: string, items: readonly string[]): string[] {
  const item = items.find((each) => each.startsWith(prefix));
  return item === undefined ? [] : [unescape(item.slice(prefix.length))];
}

/** It leaves the URL, so that no route, message or log meets it. */
function takeFromUrl(request: IncomingMessage): string[] {
  const [, path, query] = /^([^?]*)\?(.*)$/s.exec(request.url ?? '') ?? [];
  if (!query?.includes(PARAMETER)) return [];
  const parameters = query.split('&');
  const others = parameters.filter((parameter) => !parameter.startsWith(PARAMETER));
  request.url = others.length > 0 ? `${path}?${others.join('&')}` : path;
  return firstAfter(PARAMETER, parameters);
}

/** Digests have one length, so comparing them takes the same time whatever was shown. */
function digestOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

export class Tokens {
  readonly #known: readonly { role: Role; digest: Buffer }[];

  constructor(grants: readonly Grant[]) {
    this.#known = grants.map(({ role, token }) => ({ role, digest: digestOf(token) }));
  }

  /** With no tokens, everybody may do everything. A proxy may have a login of its own, so each way is tried. */
  passOf(request: IncomingMessage): Pass {
    const inUrl = takeFromUrl(request);
    if (this.#known.length === 0) return new Pass(ROLES, false);
    const { authorization, 'sec-websocket-protocol': protocols = '' } = request.headers;
    const shown = [
      ...inAuthorization(authorization),
      ...firstAfter(
        TOKEN_PROTOCOL,
        protocols.split(',').map((each) => each.trim()),
      ),
      ...inUrl,
    ];
    const met = shown
      .map(digestOf)
      .flatMap((given) => this.#known.filter(({ digest }) => timingSafeEqual(digest, given)));
    return new Pass(
      met.map(({ role }) => role),
      shown.length > 0,
    );
  }
}

/** The subprotocol that a handshake's reply names. */
export function protocolAmong(offered: ReadonlySet<string>): string | false {
  return [...offered].find((protocol) => !protocol.startsWith(TOKEN_PROTOCOL)) ?? false;
}
