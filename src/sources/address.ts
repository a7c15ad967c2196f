// The URL of a database or broker, taken apart, and the one way in which its secrets are kept out of messages.
//
// `URL` will not do: it takes MQTT's `#` for a fragment, and refuses Kafka's lists of hosts.

import { reasonOf } from '../values/errors.js';

export interface Address {
  /** In lower case, with no colon. */
  readonly scheme: string;
  /** Empty if the URL names none. An IPv6 address has no brackets. */
  readonly hosts: readonly { readonly host: string; readonly port?: number }[];
  readonly user?: string;
  readonly password?: string;
  /** Decoded, with no leading slash. */
  readonly path: string;
  readonly parameters: ReadonlyMap<string, string>;
  /** How messages call it: with no user, password or parameters. */
  readonly name: string;
}

const SCHEME = /^\s*(?:jdbc:)?([a-z][a-z\d+.-]+):\/\//i;
const HOST = /^(?:\[([\da-f:.]+)\]|([\p{L}\p{N}_.%-]*))(?::(\d{1,5}))?$/iu;
/** A password that is not escaped may hold anything. It ends at the last `@` that a host and a path follow. */
const USER_AND_PASSWORD = /^([^:/?[]*):(?!\d+[,?]|\d+\/[^@]*[/?])(.*)@(?=[^@/?&=]*\/)/s;
const USER = /^([^:/?]*)(?::([^/?]*))?@/;
const SECRET_PARAMETER = /pass|pwd|secret|token/i;
const CREDENTIALS_IN_URL = /([a-z\d+.-]:\/\/)\S*@/gi;
const HIDDEN = '***';

export function schemeOf(text: string): string | undefined {
  return SCHEME.exec(text)?.[1].toLowerCase();
}

/** A stray `%` stands for itself. */
function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function parseParameters(query: string): Map<string, string> {
  const pairs = query.split('&').filter(Boolean);
  return new Map(pairs.map((pair) => [decode(pair.replace(/=.*/s, '')), decode(pair.replace(/^[^=]*=?/, ''))]));
}

/** Undefined if it is no URL, or its hosts cannot be read. */
export function parseAddress(text: string): Address | undefined {
  const scheme = schemeOf(text);
  if (scheme === undefined) return undefined;
  const rest = text.replace(SCHEME, '').trimEnd();
  const [credentials = '', user = '', password = ''] = USER_AND_PASSWORD.exec(rest) ?? USER.exec(rest) ?? [];
  const [, authority, path, query] = /^([^/?]*)\/?([^?]*)\??(.*)$/s.exec(rest.slice(credentials.length)) ?? [];
  const hosts = [];
  for (const part of authority ? authority.split(',') : []) {
    const match: readonly (string | undefined)[] | null = HOST.exec(part);
    if (!match || Number(match[3]) > 65_535) return undefined;
    hosts.push({ host: match[1] ?? decode(match[2] ?? ''), port: match[3] ? Number(match[3]) : undefined });
  }
  const parameters = parseParameters(query);
  return {
    scheme,
    hosts,
    user: decode(user) || (parameters.get('user') ?? parameters.get('username')),
    password: decode(password) || parameters.get('password'),
    path: decode(path),
    parameters,
    name: `${scheme}://${authority}${path && '/'}${path}`,
  };
}

/** Every text from a driver or a server goes through this before it is shown. */
export function redact(text: string, address?: Pick<Address, 'password' | 'parameters'>): string {
  const parameters = [...(address?.parameters ?? [])].filter(([name]) => SECRET_PARAMETER.test(name));
  const secrets = [address?.password ?? '', ...parameters.map(([, value]) => value)].filter(Boolean);
  return secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length)
    .reduce((shown, secret) => shown.replaceAll(secret, HIDDEN), text)
    .replace(CREDENTIALS_IN_URL, `$1${HIDDEN}@`);
}

/** Why a connection to it, or a request over one, failed. */
export function reasonAt(address: Address, error: unknown): string {
  return redact(reasonOf(error), address);
}
