// Meets the imports of a project's ontologies from files in its folder that it does not list. Nothing is fetched.

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Import } from '../../ontology/read/imports.js';
import { headerOf, unmetImports } from '../../ontology/read/imports.js';
import { OntideError } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import type { ProjectDocument } from './documents.js';
import { loadDocuments } from './documents.js';
import type { FoundFile } from './files.js';
import { existingFile, extensionOf, readText } from './files.js';
import { ownFile } from './own-files.js';

const EXTENSIONS = new Set(['ttl', 'owl', 'rdf', 'rdfs', 'n3', 'nt', 'jsonld']);

/** Published ontologies have imports that nobody meets, so a search that finds nothing has to cost little. */
const [MOST_ENTRIES, MOST_BYTES] = [5000, 32 * 2 ** 20];

/** What the system refuses to show is not there. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Through any links. Undefined unless an ontology may read it. */
function realFileIn(folder: string, path: string): string | undefined {
  const extensions = [...EXTENSIONS, 'trig', 'nq', 'xml'];
  return attempt(() => realpathSync(ownFile(path, { by: 'ontology', folders: [folder], extensions }, path).path));
}

/** The RDF files under a folder, the nearest first. Links and hidden names are passed over. */
function rdfFilesIn(folder: string): string[] {
  const [folders, files]: string[][] = [[folder], []];
  let entries = 0;
  for (const current of folders) {
    const found = attempt(() => readdirSync(current, { withFileTypes: true })) ?? [];
    for (const entry of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (++entries > MOST_ENTRIES) return files;
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) folders.push(join(current, entry.name));
      else if (entry.isFile() && EXTENSIONS.has(extensionOf(entry.name))) files.push(join(current, entry.name));
    }
  }
  return files;
}

/** The files that may declare an ontology, with their texts. */
function candidatesIn(folder: string, isLoaded: (path: string) => boolean): { file: FoundFile; text: string }[] {
  let bytes = 0;
  return rdfFilesIn(folder).flatMap((path) => {
    const size = attempt(() => statSync(path).size) ?? Infinity;
    if (bytes + size > MOST_BYTES || isLoaded(path)) return [];
    bytes += size;
    const candidate = attempt(() => ({ file: existingFile(path), text: readText(existingFile(path)).text }));
    return candidate?.text.includes('Ontology') ? candidate : [];
  });
}

/** A document may write the IRI as a prefix and a local name. */
function mayMention(text: string, iri: string): boolean {
  const cut = Math.max(iri.lastIndexOf('/'), iri.lastIndexOf('#')) + 1;
  return text.includes(iri.slice(0, cut)) && text.includes(iri.slice(cut));
}

/** The listed files, then those that they import, each once. */
export async function loadOntologies(
  folder: string,
  files: readonly FoundFile[],
  limits: Limits,
): Promise<ProjectDocument[]> {
  let documents = await loadDocuments(
    'ontology',
    files.map((file) => ({ file })),
    limits,
  );
  const loaded = new Set(files.map(({ path }) => realFileIn(folder, path)));
  const isLoaded = (path: string): boolean => loaded.has(realFileIn(folder, path));
  let candidates: ReturnType<typeof candidatesIn> | undefined;

  const meet = async ({ name, path, document }: Import): Promise<void> => {
    const named = path === undefined ? undefined : resolve(dirname(document.name), path);
    if (named !== undefined && realFileIn(folder, named) !== undefined) {
      if (!isLoaded(named))
        documents = await loadDocuments('ontology', [{ file: existingFile(named) }], limits, documents);
      loaded.add(realFileIn(folder, named));
      return;
    }
    for (const { file, text } of (candidates ??= candidatesIn(folder, isLoaded))) {
      if (!mayMention(text, name) || isLoaded(file.path)) continue;
      try {
        const more = await loadDocuments('ontology', [{ file }], limits, documents);
        if (!headerOf(more[more.length - 1].rdf).names.includes(name)) continue;
        documents = more;
        loaded.add(realFileIn(folder, file.path));
        return;
      } catch (error) {
        // Nobody asked for this file, so its faults are not the project's.
        if (!(error instanceof OntideError)) throw error;
      }
    }
  };

  const tried = new Set<Import>();
  for (;;) {
    const next = unmetImports(documents.map(({ rdf }) => rdf)).find((each) => !tried.has(each));
    if (!next) return documents;
    tried.add(next);
    await meet(next);
  }
}
