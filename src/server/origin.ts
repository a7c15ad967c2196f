// Keeps out web pages that are not the server's own. A browser lets any page send a request or open a socket to any
// server, but says whose page it is. A page can also point its own name at this machine, and then Host gives it away.

import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { HttpError } from './problems.js';

/** A browser sends a scheme and a host with no path, or `null`. No page has the scheme of a WebSocket. */
const PAGE_ORIGIN = /^(?:null|(?!wss?:)[a-z][a-z\d+.-]*:\/\/[^/]*)$/i;
/** No public DNS has these names, and whoever could forge one on the network can reach an open port anyway. */
const PRIVATE_NAME = /^[^.]+$|\.(?:local|internal|home\.arpa)$/;
/** These reach loopback too, but a browser does not tell them which site a request comes from. */
const DISGUISED_LOOPBACK = /^(?:0\.0\.0\.0|\[::\]|\[::ffff:.*)$/;
const LONGEST_SHOWN = 200;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

/** No name is looked up, since what it stands for may change. */
export function isLoopback(host: string): boolean {
  const address = unbracketed(host);
  const family = isIP(address);
  return family === 0 ? host.toLowerCase() === 'localhost' : LOOPBACK.check(address, family === 4 ? 'ipv4' : 'ipv6');
}

function urlOf(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/** A page cannot change these in a request to another origin. */
function isBrowser(headers: IncomingHttpHeaders): boolean {
  return headers['sec-fetch-site'] !== undefined || /^Mozilla\//.test(headers['user-agent'] ?? '');
}

/** The origin of the page behind a request, if there is one. A link, an image or a script comes with no Origin. */
function pageOf({ headers, method, url = '' }: IncomingMessage): string | undefined {
  const { origin, referer, 'sec-fetch-site': site } = headers;
  if (origin !== undefined && PAGE_ORIGIN.test(origin)) return origin;
  if (!isBrowser(headers) || site === 'same-origin' || site === 'none') return undefined;
  // Any page may link to the console.
  if (method === 'GET' && url.split('?')[0] === '/' && headers.accept?.startsWith('text/html')) return undefined;
  return urlOf(referer ?? '')?.origin ?? (site && 'null');
}

export interface SiteRules {
  /** The address or name that the server listens on. */
  readonly host: string;
  readonly hosts: readonly string[];
  readonly origins: readonly string[];
  readonly hasTokens: boolean;
}

export class Sites {
  readonly #rules: SiteRules;
  readonly #names: ReadonlySet<string>;

  constructor(rules: SiteRules) {
    this.#rules = rules;
    this.#names = new Set([rules.host.toLowerCase(), ...rules.hosts.map((host) => host.replace(/:\d+$/, ''))]);
  }

  /** Whether a page of this origin may use the server by CORS. */
  invites(origin: string): boolean {
    return this.#rules.origins.includes(origin) || this.#rules.origins.includes('*');
  }

  check(request: IncomingMessage): void {
    const { headers } = request;
    if (headers.host && !this.#answersTo(headers)) {
      const message = `this server does not answer to the name ${headers.host.slice(0, LONGEST_SHOWN)}`;
      const hint = 'Use localhost, or if the name is its own, add it to access.hosts in the project file.';
      throw new HttpError(403, 'forbidden', message, hint);
    }
    const page = pageOf(request);
    if (page === undefined || this.invites(page) || this.#isOwn(page, headers)) return;
    const whose = page === 'null' ? 'another site' : page.slice(0, LONGEST_SHOWN);
    const hint =
      'Add its origin to access.origins in the project file. A client that is no browser can leave Origin out.';
    throw new HttpError(403, 'forbidden', `a page from ${whose} may not use this server`, hint);
  }

  #answersTo(headers: IncomingHttpHeaders): boolean {
    const { host, hosts, hasTokens } = this.#rules;
    // A page that borrows the server's address has no token.
    if (hasTokens && hosts.length === 0) return true;
    const name = urlOf(`http://${headers.host}`)?.hostname.replace(/\.$/, '');
    if (name === undefined) return false;
    if (DISGUISED_LOOPBACK.test(name)) return hasTokens || !isBrowser(headers);
    if (isIP(unbracketed(name)) !== 0 || /(^|\.)localhost$/.test(name) || this.#names.has(name)) return true;
    return !isLoopback(host) && PRIVATE_NAME.test(name);
  }

  #isOwn(origin: string, headers: IncomingHttpHeaders): boolean {
    const page = urlOf(origin);
    if (!page || !/^https?:$/.test(page.protocol)) return false;
    const server = urlOf(`${page.protocol}//${headers.host}`);
    if (page.host === server?.host || this.#rules.hosts.includes(page.host)) return true;
    // Client libraries make up an Origin: the server without its port, or localhost.
    const isLikeServer = isLoopback(page.hostname) || page.hostname === server?.hostname;
    return !isBrowser(headers) && isLikeServer && ['', server?.port].includes(page.port);
  }
}
