// Projects for tests: an object of files, written to a folder that is removed when the test run ends.

import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Contents by relative path. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

export const EX = 'http://example.org/';
export const ONTIDE = 'urn:ontide:';

/** Valid at the top of both Turtle and SPARQL, and one line long so that positions are easy to count. */
export const PREFIXES =
  Object.entries({
    '': EX,
    rr: 'http://www.w3.org/ns/r2rml#',
    rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
    rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
    owl: 'http://www.w3.org/2002/07/owl#',
    xsd: 'http://www.w3.org/2001/XMLSchema#',
  })
    .map(([prefix, iri]) => `PREFIX ${prefix}: <${iri}>`)
    .join(' ') + '\n';

/** Gives the new folder's path. */
export function writeProject(files: Files): string {
  const folder = mkdtempSync(join(process.env.ONTIDE_TEST_FOLDER ?? tmpdir(), 'project-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
