// The versions of the ontology, static data and mappings, in the store: the one in force, and those that queries may still
// owe instants to. A file of the project that has changed between runs wins over what was put or deleted under its name.

import { loadRdf } from '../../languages/rdf/load.js';
import type { Store, Write } from '../../store/store.js';
import { OntideError } from '../../values/errors.js';
import { FIRST_VERSION } from '../answers/answer-text.js';
import { compilerFor } from '../compilation.js';
import type { Version } from '../live/version.js';
import { basisOf } from '../project/basis.js';
import type { ProjectDocument } from '../project/documents.js';
import type { Project } from '../project/project.js';
import { withDocuments, type Revision } from '../project/revise.js';
import { finish } from '../work.js';
import { digestOf, readRecords, recordWrite, removal, textOf, type Amendment } from './records.js';

const VERSION = 'version/';
const TEXT = 'text/';

interface StoredDocument extends Omit<ProjectDocument, 'text' | 'rdf'> {
  /** How messages call it. */
  readonly source: string;
  /** Of its text. */
  readonly digest: string;
}

interface StoredVersion {
  readonly documents: readonly StoredDocument[];
  /** What the project's own files held at the time, by kind and name. */
  readonly files: Readonly<Record<string, string | undefined>>;
  /** A digest of the mappings and tables. */
  readonly basis: string;
  readonly mappings?: readonly { readonly path: string; readonly source: string; readonly digest: string }[];
}

const described = new WeakMap<ProjectDocument, StoredDocument>();

function describe(document: ProjectDocument): StoredDocument {
  const { kind, name, fileName, graph, syntax, blankPrefix, rdf, text } = document;
  let stored = described.get(document);
  stored ??= { kind, name, fileName, graph, syntax, blankPrefix, source: rdf.name, digest: digestOf(text) };
  described.set(document, stored);
  return stored;
}

const keyOf = ({ kind, name }: StoredDocument): string => `${kind}/${name}`;
const contentOf = ({ digest, graph = '' }: StoredDocument): string => `${digest} ${graph}`;

function surroundingsOf(written: Project): Omit<StoredVersion, 'documents'> {
  const mappings = written.mappings.map(({ path, source }) => ({
    path,
    source: source.name,
    digest: digestOf(source.text),
  }));
  return { files: contentsOf(written), basis: basisOf(written), mappings };
}

function contentsOf({ documents }: Project): StoredVersion['files'] {
  return Object.fromEntries(documents.map(describe).map((each) => [keyOf(each), contentOf(each)]));
}

/** The `documents` of a version, once its files, which then held `before`, have become those of `written`. */
function reconcile(
  documents: readonly StoredDocument[],
  before: StoredVersion['files'],
  written: Project,
): StoredDocument[] {
  const files = contentsOf(written);
  const kept = new Map(documents.map((each) => [keyOf(each), each]));
  for (const [key, document] of kept) {
    // A file that has left the project takes along only what came of it.
    if (files[key] === undefined && before[key] === contentOf(document)) kept.delete(key);
  }
  for (const file of written.documents.map(describe)) {
    const key = keyOf(file);
    const old = kept.get(key);
    if (before[key] !== files[key] && (!old || contentOf(old) !== files[key])) kept.set(key, file);
  }
  return [...kept.values()];
}

/** The same for a version that is in force: what becomes of each document that does not stay. */
export function revisionsFor({ project, written: before }: Version, written: Project): Revision[] {
  const kept = new Set(reconcile(project.documents.map(describe), contentsOf(before), written));
  const coming = written.documents.filter((document) => kept.has(describe(document)));
  const going = project.documents.filter((document) => !kept.has(describe(document)));
  const keys = new Set([...going, ...coming].map((document) => keyOf(describe(document))));
  return Array.from(keys, (key) => {
    const [old, next] = [going, coming].map((some) => some.find((document) => keyOf(describe(document)) === key));
    return { old, next };
  });
}

export class StoredVersions {
  readonly #store: Store;
  /** As its files have it. */
  readonly #project: Project;
  readonly #surroundings: Omit<StoredVersion, 'documents'>;
  #records: ReadonlyMap<number, StoredVersion>;

  private constructor(store: Store, project: Project, records: ReadonlyMap<number, StoredVersion>) {
    this.#store = store;
    this.#project = project;
    this.#surroundings = surroundingsOf(project);
    this.#records = records;
  }

  static async open(store: Store, project: Project): Promise<StoredVersions> {
    const records = [...(await readRecords<StoredVersion>(store, VERSION))];
    return new StoredVersions(store, project, new Map(records.map(([number, each]) => [Number(number), each])));
  }

  /** The last run's, or the next if the project has been edited since. It is durable. */
  async resume(): Promise<Version> {
    const lastNumber = Math.max(FIRST_VERSION, ...this.#records.keys());
    const last = this.#records.get(lastNumber);
    const documents = last
      ? reconcile(last.documents, last.files, this.#project)
      : this.#project.documents.map(describe);
    const summary = (each: readonly StoredDocument[]): string =>
      JSON.stringify(each.map((one) => [keyOf(one), contentOf(one)]));
    const isEdited =
      last && (last.basis !== this.#surroundings.basis || summary(last.documents) !== summary(documents));
    const version = await this.#build(lastNumber + (isEdited ? 1 : 0), documents);
    const { files, mappings } = this.#surroundings;
    if (isEdited || JSON.stringify([last?.files, last?.mappings]) !== JSON.stringify([files, mappings])) {
      const { writes, made } = this.add(version, new Set(this.#records.keys()));
      await this.#store.commit(writes);
      made();
    }
    return version;
  }

  /** With the documents and mappings that it had, over today's tables. */
  async rebuild(number: number): Promise<Version | undefined> {
    const stored = this.#records.get(number);
    return stored && this.#build(number, stored.documents, await this.#mappedAs(stored));
  }

  /** Of the others, only those that are `needed` stay. */
  add({ number, project, written }: Version, needed: ReadonlySet<number>): Amendment {
    const record = { ...surroundingsOf(written), documents: project.documents.map(describe) };
    const records = new Map([...this.#records].filter(([each]) => needed.has(each))).set(number, record);
    const digestsIn = (some: ReadonlyMap<number, StoredVersion>): Set<string> =>
      new Set(
        [...some.values()].flatMap(({ documents, mappings = [] }) =>
          [...documents, ...mappings].map(({ digest }) => digest),
        ),
      );
    const [before, after] = [digestsIn(this.#records), digestsIn(records)];
    const writes: Write[] = [recordWrite(VERSION + number, record)];
    const texts = [...project.documents, ...written.mappings.map(({ source }) => source)];
    for (const [at, { digest }] of [...record.documents, ...(record.mappings ?? [])].entries()) {
      if (!before.has(digest)) writes.push({ kind: 'record', key: TEXT + digest, value: Buffer.from(texts[at].text) });
    }
    for (const digest of before) if (!after.has(digest)) writes.push(removal(TEXT + digest));
    for (const each of this.#records.keys()) if (!records.has(each)) writes.push(removal(VERSION + each));
    return { writes, made: () => (this.#records = records) };
  }

  /** Today's mappings stand in for those that do not go with today's streams and tables. */
  async #mappedAs({ basis, mappings: stored }: StoredVersion): Promise<Project> {
    const today = this.#surroundings;
    if (!stored || basis === today.basis || JSON.stringify(stored) === JSON.stringify(today.mappings))
      return this.#project;
    const mappings = [];
    for (const { path, source, digest } of stored) {
      mappings.push({
        path,
        source: { name: source, text: await this.#text(digest, source), limits: this.#project.limits },
      });
    }
    return this.#project.reread({ mappings }).catch((error: unknown) => {
      if (error instanceof OntideError) return this.#project;
      throw error;
    });
  }

  async #text(digest: string, what: string): Promise<string> {
    const bytes = (await this.#store.records(TEXT + digest)).get(TEXT + digest);
    if (!bytes) throw new Error(`the store lacks the text of ${what}`);
    return textOf(bytes);
  }

  async #build(number: number, stored: readonly StoredDocument[], written = this.#project): Promise<Version> {
    const own = written.documents;
    const documents: ProjectDocument[] = [];
    for (const each of stored) documents.push(await this.#read(each));
    const areOwn = documents.length === own.length && documents.every((document, at) => document === own[at]);
    const project = areOwn ? written : finish(withDocuments(written, documents));
    return { number, project, written, compiler: compilerFor(project) };
  }

  async #read(stored: StoredDocument): Promise<ProjectDocument> {
    const { source, digest, ...document } = stored;
    const { graph, blankPrefix, syntax } = document;
    const file = this.#project.documents.find((each) => keyOf(describe(each)) === keyOf(stored));
    // A file's prefix goes by its path, and the labels of its blank nodes must outlast a move.
    if (file?.blankPrefix === blankPrefix && contentOf(describe(file)) === contentOf(stored)) return file;
    const text = await this.#text(digest, keyOf(stored));
    return {
      ...document,
      text,
      rdf: await loadRdf({ name: source, text, limits: this.#project.limits }, { base: graph, blankPrefix, syntax }),
    };
  }
}
