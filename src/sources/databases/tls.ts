// Reads the TLS parameters of a database's URL, as libpq and MySQL's clients spell them.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Address } from '../address.js';
import { asReadError } from '../files/bytes.js';
import { parameterOf, plainName } from './driver.js';

const MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;

type Mode = (typeof MODES)[number];

const MODE_OF_WORD = new Map<string, Mode>([
  ...MODES.map((mode) => [plainName(mode), mode] as const),
  ...['disabled', 'false', '0'].map((word) => [word, 'disable'] as const),
  ...['preferred', 'allow'].map((word) => [word, 'prefer'] as const),
  ...['required', 'noverify'].map((word) => [word, 'require'] as const),
  ...['verifyidentity', 'true', '1'].map((word) => [word, 'verify-full'] as const),
]);

const MODE = ['sslmode', 'ssl', 'tls', 'usessl'];
const AUTHORITY = ['sslrootcert', 'sslca'];
export const TLS_PARAMETERS = [...MODE, ...AUTHORITY, 'sslcert', 'sslkey', 'sslpassword'];

export interface Tls {
  /** A server that offers no TLS is spoken to without it. */
  readonly isOptional: boolean;
  readonly checksName: boolean;
  readonly options: {
    readonly rejectUnauthorized: boolean;
    readonly ca?: string;
    readonly cert?: string;
    readonly key?: string;
    readonly passphrase?: string;
  };
}

/** Undefined for none. With a `prefix`, the environment has the defaults, as in PGSSLMODE. */
export function tlsOf(address: Address, folder: string, prefix?: string): Tls | undefined {
  const setting = (...names: string[]): string | undefined =>
    parameterOf(address, ...names) ?? (prefix && process.env[prefix + names[0].toUpperCase()]);
  const read = (name: string | undefined): string | undefined => {
    if (!name || name === 'system') return undefined;
    try {
      return readFileSync(resolve(folder, name), 'utf8');
    } catch (error) {
      throw asReadError(error, name);
    }
  };
  const authority = setting(...AUTHORITY);
  const word = setting(...MODE) || (authority === 'system' ? 'verify-full' : authority ? 'verify-ca' : 'prefer');
  const mode = MODE_OF_WORD.get(plainName(word));
  if (!mode) throw new OntideError('unknown', `unknown sslmode ${word}`, undefined, choices('They are', word, MODES));
  if (mode === 'disable') return undefined;
  return {
    isOptional: mode === 'prefer',
    checksName: mode === 'verify-full',
    options: {
      rejectUnauthorized: mode.startsWith('verify') || (mode === 'require' && Boolean(authority)),
      ca: read(authority),
      cert: read(setting('sslcert')),
      key: read(setting('sslkey')),
      passphrase: parameterOf(address, 'sslpassword'),
    },
  };
}

/** A certificate that is not trusted will not come to be by waiting. */
export function isTlsFault(error: unknown): boolean {
  return (
    error instanceof Error &&
    /certificate|\bSSL|\bTLS|secure connection/.test(error.message) &&
    !/disconnected/.test(error.message)
  );
}
