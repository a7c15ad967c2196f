// The files of a stream that is followed. A file is known by what it holds and not by its name, so one that is renamed
// or copied aside is read on where it is now, and a new one under the old name from its start. That is the same
// whether it happens between two looks or between two runs.

import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { formatDiagnostic, OntideError } from '../../values/errors.js';
import type { Clock } from '../chunk.js';
import type { StreamDefinition } from '../definition.js';
import { lookAhead, outlookOf } from '../detect/look-ahead.js';
import { readOffset, writeOffset } from '../offset.js';
import { asReadError } from './bytes.js';
import { GrowingFile, startOf, warningOf } from './growing-file.js';
import type { FileEvent, FilePlace } from './growing-file.js';
import { findTimeOrder, isReadInTimeOrder } from './time-order.js';
import type { StoredFile, Stretch, TimeOrder } from './time-order.js';

type Found = ReadonlyMap<string, Stats>;

/** Leaves out what is not there, or is no regular file. */
async function statAll(paths: Iterable<string>): Promise<Found> {
  const all = await Promise.all([...paths].map(async (path) => [path, await stat(path).catch(() => {})] as const));
  return new Map(all.flatMap(([path, stats]) => (stats?.isFile() ? [[path, stats]] : [])));
}

async function pathsIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

/** Where a file that has gone from its path may be, the surest first. */
function* candidatesFor({ path, place }: GrowingFile, found: Found, round: number): Generator<[string, Stats]> {
  const stem = parse(place.file.bytes.path).name;
  for (const [other, stats] of found) {
    // Inodes are used again, and a header alone would make any two files look alike.
    const isAkin = basename(other).startsWith(stem);
    const mayBeRenamed = stats.ino === place.inode && (place.hasGivenRows || isAkin);
    if ([mayBeRenamed, other === path, place.hasGivenRows && isAkin][round]) yield [other, stats];
  }
}

export class FollowedFiles {
  readonly #stream: StreamDefinition;
  /** By path. */
  readonly #named: ReadonlyMap<string, StoredFile>;
  readonly #clock: Clock;
  readonly #isResumed: boolean;
  #files: GrowingFile[];
  /** Of each path, the fault that was reported last, while it lasts. */
  #faults = new Map<string, string>();

  constructor(stream: StreamDefinition, named: readonly StoredFile[], clock: Clock, offset: string | undefined) {
    const places = readOffset<FilePlace[]>('files', offset);
    const byName = new Map(named.map((file) => [file.name, file]));
    this.#stream = stream;
    this.#named = new Map(named.map((file) => [file.bytes.path, file]));
    this.#clock = clock;
    this.#isResumed = places !== undefined;
    this.#files = (places ?? []).flatMap((place) => {
      // The project's folder may have moved.
      const now = byName.get(place.file.name) ?? place.file;
      // The file that has the name now may be another.
      const file = { ...now, found: place.hasGivenRows ? place.file.found : now.found };
      return file.format === place.file.format ? new GrowingFile(stream, { ...place, file }, clock) : [];
    });
  }

  /** After the last event that was given. */
  get offset(): string {
    return writeOffset(
      'files',
      this.#files.map(({ place }) => place),
    );
  }

  /** The fault of a file that is read no further until it is written anew. */
  get halt(): string | undefined {
    const fault = this.#files.find(({ place }) => place.fault)?.place.fault;
    const location = fault?.location && { ...fault.location, excerpt: undefined };
    return fault && formatDiagnostic({ message: fault.message, location });
  }

  /** What is there at the start. A fault is thrown in a first run, and in a later one is a warning, as in `poll`. */
  async *catchUp(signal: AbortSignal | undefined): AsyncGenerator<FileEvent> {
    yield* this.#findFiles(true);
    const paths = [...this.#named.keys()];
    // One that is where it was, and no longer named, has been taken out of the project.
    const files = this.#files.filter(({ path, place }) => this.#named.has(path) || path !== place.file.bytes.path);
    this.#files = files.sort((a, b) => paths.indexOf(a.path) - paths.indexOf(b.path));
    for (const { place } of files) if (place.fault) yield warningOf(place.fault);
    const order = await this.#findOrder(signal);
    for (const [index, file] of files.entries()) {
      let block = 0;
      for await (const event of this.#read(file, this.#isResumed, order?.sizes[index])) {
        yield order && event.kind === 'chunk' ? { ...event, chunk: order.mark(event.chunk, index, block++) } : event;
      }
    }
  }

  /** What has happened since the last call. Faults come as warnings, since a file may yet be mended. */
  async *poll(): AsyncGenerator<FileEvent> {
    yield* this.#findFiles(false);
    for (const file of this.#files) {
      yield* this.#read(file, true);
      yield* file.reportUnfinished();
    }
  }

  async #findOrder(signal: AbortSignal | undefined): Promise<TimeOrder | undefined> {
    async function* rests(files: readonly GrowingFile[]): AsyncGenerator<Stretch> {
      for (const file of files) yield file.rest();
    }
    try {
      return isReadInTimeOrder(this.#stream) ? await findTimeOrder(rests(this.#files), signal) : undefined;
    } catch (error) {
      // The second pass comes upon it too.
      if (this.#isResumed && error instanceof OntideError) return undefined;
      throw error;
    }
  }

  async *#read(file: GrowingFile, warns: boolean, size?: number): AsyncGenerator<FileEvent> {
    try {
      yield* file.read(size);
      this.#faults.delete(file.path);
    } catch (error) {
      if (!warns || !(error instanceof OntideError)) throw error;
      if (error.code === 'io') yield* this.#report(file.path, error);
      else yield file.giveUp(error);
    }
  }

  *#report(path: string, fault: OntideError): Generator<FileEvent> {
    if (this.#faults.get(path) !== fault.message) yield warningOf(fault);
    this.#faults.set(path, fault.message);
  }

  /** Finds each file that has been read, and begins those under the stream's names that are none of them. */
  async *#findFiles(atStart: boolean): AsyncGenerator<FileEvent> {
    const before = new Map(this.#files.map((file) => [file.path, { file, inode: file.place.inode }]));
    let taken: Map<string, GrowingFile>;
    try {
      taken = await this.#locate();
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      yield* this.#report('', error);
      return;
    }
    const kept = new Set(taken.values());
    const warnings: string[] = [];
    this.#files = this.#files.filter((file) => kept.has(file));
    for (const [path, named] of this.#named) {
      if (taken.has(path)) continue;
      try {
        const stats = await stat(path);
        const file = new GrowingFile(
          this.#stream,
          startOf(atStart ? named : await this.#afresh(named), stats, atStart),
          this.#clock,
        );
        await file.adopt(path, stats);
        this.#files.push(file);
        const old = before.get(path);
        if (!old) continue;
        const isShorter = stats.size < old.file.place.position;
        const change = stats.ino !== old.inode ? 'replaced' : isShorter ? 'truncated' : 'rewritten';
        warnings.push(
          kept.has(old.file)
            ? `${named.name} was rotated to ${basename(old.file.path)}, and the new file is read from its start`
            : `${named.name} was ${change}, and is read from its start`,
        );
      } catch (error) {
        const fault = asReadError(error, named.name);
        if (!(fault instanceof OntideError) || (atStart && !this.#isResumed)) throw fault;
        yield* this.#report(path, fault);
      }
    }
    for (const message of warnings) yield warningOf({ message });
  }

  /** A file that is new under its name may be spelled otherwise than the one before. */
  async #afresh(named: StoredFile): Promise<StoredFile> {
    return this.#stream.rdf ? named : { ...named, found: (await lookAhead(named, outlookOf(this.#stream))).found };
  }

  /** By path. */
  async #locate(): Promise<Map<string, GrowingFile>> {
    const taken = new Map<string, GrowingFile>();
    const lost = new Set<GrowingFile>();
    const here = await statAll(this.#files.map(({ path }) => path));
    for (const file of this.#files) {
      const stats = taken.has(file.path) ? undefined : here.get(file.path);
      if (stats?.ino === file.place.inode && (await file.adopt(file.path, stats))) taken.set(file.path, file);
      else lost.add(file);
    }
    if (lost.size === 0) return taken;
    const beside = await Promise.all([...new Set([...lost].map(({ path }) => dirname(path)))].map(pathsIn));
    const found = await statAll(new Set([...this.#named.keys(), ...beside.flat()]));
    for (const round of [0, 1, 2]) {
      // Of two files that had one name, the later is the more likely to have it still.
      for (const file of [...lost].reverse()) {
        for (const [path, stats] of candidatesFor(file, found, round)) {
          if (taken.has(path) || !(await file.adopt(path, stats))) continue;
          taken.set(path, file);
          lost.delete(file);
          break;
        }
      }
    }
    return taken;
  }
}
