// Reads a server's certificate and key, and says what is wrong with them in plainer words than OpenSSL's.

import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { asReadError } from '../sources/files/bytes.js';
import { OntideError, type Diagnostic } from '../values/errors.js';

/** In PEM. */
export interface Identity {
  readonly cert: string;
  readonly key: string;
}

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw asReadError(error, path);
  }
}

function fault(message: string, hint?: string): OntideError {
  return new OntideError('invalid', message, undefined, hint);
}

function certificateIn(text: string, path: string): X509Certificate {
  try {
    return new X509Certificate(text);
  } catch {
    throw fault(`${path} has no certificate in PEM`, '--tls-cert takes a file with -----BEGIN CERTIFICATE-----.');
  }
}

function keyIn(text: string, path: string): KeyObject {
  if (/BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED/.test(text)) {
    throw fault(`the key in ${path} has a passphrase`, `Take it off with: openssl pkey -in ${path} -out plain.key`);
  }
  try {
    return createPrivateKey(text);
  } catch {
    throw fault(`${path} has no private key in PEM`, '--tls-key takes a file with -----BEGIN PRIVATE KEY-----.');
  }
}

/** A certificate that is out of date is only warned of, so that the service still follows its sources. */
export function readIdentity(certPath: string, keyPath: string, onWarning: (warning: Diagnostic) => void): Identity {
  const identity = { cert: read(certPath), key: read(keyPath) };
  const certificate = certificateIn(identity.cert, certPath);
  if (!certificate.checkPrivateKey(keyIn(identity.key, keyPath))) {
    const hint = "The server's own certificate comes first, and those of its chain after it.";
    throw fault(`the key in ${keyPath} is not that of the certificate in ${certPath}`, hint);
  }
  try {
    createSecureContext(identity);
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    throw fault(`the certificate in ${certPath} cannot be used: ${reason ?? message}`);
  }
  const { validFrom, validTo } = certificate;
  if (Date.now() < Date.parse(validFrom) || Date.now() > Date.parse(validTo)) {
    onWarning({
      message: `clients will refuse the certificate in ${certPath}: it holds from ${validFrom} to ${validTo}`,
    });
  }
  return identity;
}
