// The `access` section of a project file: who may use its server.

import { OntideError, type Location } from '../../values/errors.js';
import { findProjectFile, readText } from './files.js';
import { readSettings, type ProjectSettings } from './schema.js';
import { ProjectText, type Path } from './text.js';

/** An admin may do all that the others may. */
export const ROLES = ['read', 'push', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export interface Grant {
  readonly role: Role;
  readonly token: string;
}

export interface AccessSection {
  readonly grants: readonly Grant[];
  /** Those of the pages that may use the server, as a browser writes them, or `*`. */
  readonly origins: readonly string[];
  /** The server's own names, each with a port if it is written with one. */
  readonly hosts: readonly string[];
}

export const MAKE_TOKEN = 'Make one with: openssl rand -hex 24';

/** `name` is how a message calls the token, which it never shows. A secret from a file often ends in a line break. */
export function grantOf(role: Role, written: string, name: string, location?: Location): Grant {
  const token = written.trim();
  if (/^[!-~]+$/.test(token)) return { role, token };
  const fault = token === '' ? 'is empty' : 'has a space, or a character that is not ASCII';
  throw new OntideError('invalid', `${name} ${fault}`, location, MAKE_TOKEN);
}

/** Undefined unless the text is a scheme, a host and perhaps a port. */
function siteIn(text: string): URL | undefined {
  return /^[a-z][a-z\d+.-]*:\/\/[^\s/?#@*,]+\/?$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

function originOf(text: ProjectText, path: Path, written: string): string {
  if (written === '*') return written;
  const site = siteIn(written);
  if (site) return `${site.protocol}//${site.host}`;
  const hint = 'Write a scheme, a host and perhaps a port, as in http://localhost:5173, or "*" for all.';
  throw text.error('invalid', path, `${written} is not the origin of a page`, hint);
}

function hostOf(text: ProjectText, path: Path, written: string): string {
  const site = siteIn(`http://${written}`);
  if (site) return site.host.replace(/:443$/, '');
  const hint = 'Write it with no scheme, path or wildcard, as in ontide.example.org or ontide.example.org:8443.';
  throw text.error('invalid', path, `${written} is not the name of a host`, hint);
}

export function readAccess(text: ProjectText, { access = {} }: ProjectSettings): AccessSection {
  const { tokens, origins = [], hosts = [] } = access;
  const grants = ROLES.flatMap((role) =>
    (tokens?.[role] ?? []).map((token, i) =>
      grantOf(role, token, `this ${role} token`, text.locate(['access', 'tokens', role, i])),
    ),
  );
  // Whoever wrote the key believes that the server is closed.
  if (tokens && grants.length === 0) {
    throw text.keyError('invalid', ['access', 'tokens'], 'there is no token here', 'Write one as admin: ${NAME}.');
  }
  return {
    grants,
    origins: origins.map((origin, i) => originOf(text, ['access', 'origins', i], origin)),
    hosts: hosts.map((host, i) => hostOf(text, ['access', 'hosts', i], host)),
  };
}

/** Without loading the project. `path` is its file or its folder. */
export function accessIn(path: string): AccessSection {
  const text = new ProjectText(readText(findProjectFile(path)));
  return readAccess(text, readSettings(text));
}
