// Who may use a server. Every request and every socket is admitted here, before a route sees it.

import type { IncomingMessage } from 'node:http';
import type { RequestHandler } from 'express';
import { grantOf, MAKE_TOKEN, ROLES, type AccessSection, type Grant } from '../runtime/project/access.js';
import { OntideError, type Diagnostic } from '../values/errors.js';
import { isLoopback, Sites } from './origin.js';
import { Pass, Tokens } from './tokens.js';

export interface Exposure {
  /** The address to listen on. */
  readonly host: string;
  /** The user has said that it may be open to all. */
  readonly mayBeOpen?: boolean;
  readonly hasTls?: boolean;
  readonly environment?: NodeJS.ProcessEnv;
}

const SHORTEST_GOOD_TOKEN = 16;
const EXPOSED_HEADERS = 'Ontide-Version, Ontide-Warnings, Retry-After, WWW-Authenticate';
/** Seconds for which a browser may keep the reply to a preflight. */
const PREFLIGHT_AGE = '600';
const HOW_TO_CLOSE =
  'Set ONTIDE_ADMIN_TOKEN, ONTIDE_PUSH_TOKEN or ONTIDE_READ_TOKEN, or give access.tokens in the project file. ' +
  'To let everybody do everything, add --no-auth.';

const NO_PASS = new Pass([], false);
const passes = new WeakMap<IncomingMessage, Pass>();

export function passOf(request: IncomingMessage): Pass {
  return passes.get(request) ?? NO_PASS;
}

function grantsIn(environment: NodeJS.ProcessEnv): Grant[] {
  return ROLES.flatMap((role) => {
    const name = `ONTIDE_${role.toUpperCase()}_TOKEN`;
    const token = environment[name];
    return token === undefined ? [] : grantOf(role, token, name);
  });
}

function warningsOf(grants: readonly Grant[], { host, hasTls }: Exposure): Diagnostic[] {
  const short = new Set(grants.filter(({ token }) => token.length < SHORTEST_GOOD_TOKEN).map(({ role }) => role));
  const warnings: Diagnostic[] = [...short].map((role) => ({
    message: `the ${role} token has fewer than ${SHORTEST_GOOD_TOKEN} characters, so it may be guessed`,
    hint: MAKE_TOKEN,
  }));
  if (isLoopback(host)) return warnings;
  if (grants.length === 0) return [{ message: `whoever can reach ${host} may read, push and administer` }];
  const hint = 'Give --tls-cert and --tls-key, unless a proxy in front has TLS.';
  return hasTls ? warnings : [...warnings, { message: 'tokens and answers cross the network unencrypted', hint }];
}

export class Access {
  readonly warnings: readonly Diagnostic[];
  readonly #tokens: Tokens;
  readonly #sites: Sites;

  /** It refuses a server that would be open to others without the user's word. */
  constructor({ grants: written, origins, hosts }: AccessSection, exposure: Exposure) {
    const { host, mayBeOpen, environment = {} } = exposure;
    const grants = [...written, ...grantsIn(environment)];
    const hasTokens = grants.length > 0;
    if (!hasTokens && !mayBeOpen) {
      const opening = isLoopback(host)
        ? origins.includes('*') && 'access.origins lets in every web page'
        : `--host ${host || "''"} is not a loopback address`;
      if (opening) throw new OntideError('invalid', `${opening}, so the server needs tokens`, undefined, HOW_TO_CLOSE);
    }
    this.warnings = warningsOf(grants, exposure);
    this.#tokens = new Tokens(grants);
    this.#sites = new Sites({ host, hosts, origins, hasTokens });
  }

  /** Throws if the request comes from a page or by a name that is not let in. */
  admit(request: IncomingMessage): Pass {
    const pass = this.#tokens.passOf(request);
    this.#sites.check(request);
    return pass;
  }

  /** Admits a request and speaks CORS. Its route then asks `passOf` for its role. */
  readonly guard: RequestHandler = (request, response, next) => {
    response.set({ 'X-Content-Type-Options': 'nosniff', 'Cross-Origin-Resource-Policy': 'same-origin' }).vary('Origin');
    try {
      passes.set(request, this.admit(request));
    } finally {
      // Express has kept a copy with the token in it.
      request.originalUrl = request.url;
    }
    const { origin, 'access-control-request-method': method } = request.headers;
    if (origin === undefined || !this.#sites.invites(origin)) return next();
    response.set({ 'Access-Control-Allow-Origin': origin, 'Access-Control-Expose-Headers': EXPOSED_HEADERS });
    if (request.method !== 'OPTIONS' || method === undefined) return next();
    response.status(204).set({
      'Access-Control-Allow-Methods': 'GET, POST, PUT, PATCH, DELETE',
      'Access-Control-Allow-Headers': request.get('Access-Control-Request-Headers') ?? '',
      'Access-Control-Allow-Private-Network': 'true',
      'Access-Control-Max-Age': PREFLIGHT_AGE,
    });
    response.end();
  };
}
