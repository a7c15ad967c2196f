// The versions of the ontology and static data, in the store: the one in force, and those that queries may still owe
// instants to. A file of the project that has changed between runs wins over what was put or deleted under its name.

import { createHash } from 'node:crypto';
import { loadRdf } from '../../languages/rdf/load.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import type { Store, Write } from '../../store/store.js';
import { FIRST_VERSION } from '../answers/answer-text.js';
import { compilerFor } from '../compilation.js';
import type { Version } from '../live/version.js';
import type { ProjectDocument } from '../project/documents.js';
import type { Project } from '../project/project.js';
import { withDocuments } from '../project/revise.js';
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

/** Where a thing was written, and how a database is reached, change no answer. */
function essence(key: string, value: unknown): unknown {
  if (key === 'location' || key === 'database' || key === 'view') return undefined;
  if (typeof value === 'bigint') return String(value);
  return value instanceof Set || value instanceof Map ? [...(value as Iterable<unknown>)] : value;
}

function basisOf({ rules, tables }: Project): string {
  const hash = createHash('sha256');
  for (const { body, subject, predicate, object, graph } of rules) {
    hash.update(JSON.stringify([body, subject, predicate, object, graph], essence));
  }
  for (const [name, { size, vectors }] of tables) {
    if (name === STATIC_TRIPLES.name) continue;
    for (const vector of vectors) {
      for (let from = 0; from < size; from += 65_536) {
        hash.update(`${vector.slice(from, Math.min(size, from + 65_536)).join('\0')}\n`);
      }
    }
  }
  return hash.digest('base64url');
}

export class StoredVersions {
  readonly #store: Store;
  /** As its files have it. */
  readonly #project: Project;
  readonly #surroundings: Omit<StoredVersion, 'documents'>;
  #records: ReadonlyMap<number, StoredVersion>;

  private constructor(store: Store, project: Project, records: ReadonlyMap<number, StoredVersion>) {
    const files = Object.fromEntries(project.documents.map(describe).map((each) => [keyOf(each), contentOf(each)]));
    this.#store = store;
    this.#project = project;
    this.#surroundings = { files, basis: basisOf(project) };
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
    const documents = last ? this.#reconcile(last) : this.#project.documents.map(describe);
    const summary = (each: readonly StoredDocument[]): string =>
      JSON.stringify(each.map((one) => [keyOf(one), contentOf(one)]));
    const isEdited =
      last && (last.basis !== this.#surroundings.basis || summary(last.documents) !== summary(documents));
    const version = await this.#build(lastNumber + (isEdited ? 1 : 0), documents);
    if (isEdited || JSON.stringify(last?.files) !== JSON.stringify(this.#surroundings.files)) {
      const { writes, made } = this.add(version, new Set(this.#records.keys()));
      await this.#store.commit(writes);
      made();
    }
    return version;
  }

  /** With the documents that it had, under today's mappings and tables. */
  async rebuild(number: number): Promise<Version | undefined> {
    const stored = this.#records.get(number);
    return stored && this.#build(number, stored.documents);
  }

  /** Of the others, only those that are `needed` stay. */
  add({ number, project }: Version, needed: ReadonlySet<number>): Amendment {
    const record = { ...this.#surroundings, documents: project.documents.map(describe) };
    const records = new Map([...this.#records].filter(([each]) => needed.has(each))).set(number, record);
    const digestsIn = (some: ReadonlyMap<number, StoredVersion>): Set<string> =>
      new Set([...some.values()].flatMap(({ documents }) => documents.map(({ digest }) => digest)));
    const [before, after] = [digestsIn(this.#records), digestsIn(records)];
    const writes: Write[] = [recordWrite(VERSION + number, record)];
    for (const document of project.documents) {
      const { digest } = describe(document);
      if (!before.has(digest)) writes.push({ kind: 'record', key: TEXT + digest, value: Buffer.from(document.text) });
    }
    for (const digest of before) if (!after.has(digest)) writes.push(removal(TEXT + digest));
    for (const each of this.#records.keys()) if (!records.has(each)) writes.push(removal(VERSION + each));
    return { writes, made: () => (this.#records = records) };
  }

  #reconcile(last: StoredVersion): StoredDocument[] {
    const { files } = this.#surroundings;
    const documents = new Map(last.documents.map((each) => [keyOf(each), each]));
    for (const [key, document] of documents) {
      // A file that has left the project takes along only what came of it.
      if (files[key] === undefined && last.files[key] === contentOf(document)) documents.delete(key);
    }
    for (const file of this.#project.documents.map(describe)) {
      const key = keyOf(file);
      const old = documents.get(key);
      if (last.files[key] !== files[key] && (!old || contentOf(old) !== files[key])) documents.set(key, file);
    }
    return [...documents.values()];
  }

  async #build(number: number, stored: readonly StoredDocument[]): Promise<Version> {
    const own = this.#project.documents;
    const documents: ProjectDocument[] = [];
    for (const each of stored) documents.push(await this.#read(each));
    const areOwn = documents.length === own.length && documents.every((document, at) => document === own[at]);
    const project = areOwn ? this.#project : finish(withDocuments(this.#project, documents));
    return { number, project, compiler: compilerFor(project) };
  }

  async #read(stored: StoredDocument): Promise<ProjectDocument> {
    const { source, digest, ...document } = stored;
    const { graph, blankPrefix, syntax } = document;
    const file = this.#project.documents.find((each) => keyOf(describe(each)) === keyOf(stored));
    // A file's prefix goes by its path, and the labels of its blank nodes must outlast a move.
    if (file?.blankPrefix === blankPrefix && contentOf(describe(file)) === contentOf(stored)) return file;
    const bytes = (await this.#store.records(TEXT + digest)).get(TEXT + digest);
    if (!bytes) throw new Error(`the store lacks the text of ${keyOf(stored)}`);
    const text = textOf(bytes);
    return { ...document, text, rdf: await loadRdf({ name: source, text }, { base: graph, blankPrefix, syntax }) };
  }
}
