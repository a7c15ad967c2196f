// Follows a sink whose records stay as they are once written: files, or a topic.
//
// It reads from the lane that is furthest behind, so where each lane is in order of instant it holds little and reads
// nothing twice. Where one is not, it lets go of the latest instants, and reads their blocks again when it is their turn.

import { Queue } from '../../values/queue.js';
import type { Complete, SinkRecord, Wanted } from './assembler.js';
import { Assembler } from './assembler.js';
import type { Following } from './vigil.js';
import { Vigil } from './vigil.js';

/** Gives the first block of a stretch of records, which is the same each time, and the rest of the stretch. */
export type Stretch = () => Promise<{ readonly records: readonly SinkRecord[]; readonly rest?: Stretch }>;

export interface Found {
  /** A subtask, or a partition. */
  readonly lane: string;
  readonly stretch: Stretch;
  /** It seems to have no wanted instant, so it is read only if a record is found nowhere else. */
  readonly isOld?: boolean;
}

/** Gives what has been committed since the last call, in the order of each lane. Unless it is thorough, it may miss some. */
export type Look = (isThorough: boolean) => Promise<readonly Found[]>;

interface Lane {
  readonly waiting: Queue<Stretch>;
  current?: Stretch;
  /** The instant of the last record that was read from it. */
  position: number;
}

/** A block that has been read, and has records of instants that are not yet given. */
interface Block {
  readonly stretch: Stretch;
  /** Its records up to this instant have been added, and the others are no earlier than `next`. */
  addedTo: number;
  next: number;
  first: number;
  last: number;
}

class Gatherer {
  readonly assembler: Assembler;
  readonly #bytes: number;
  readonly #lanes = new Map<string, Lane>();
  readonly #old: Stretch[] = [];
  #blocks: Block[] = [];
  /** Later instants are not held for now. */
  #horizon = Infinity;

  constructor(wanted: Wanted, bytes: number) {
    this.assembler = new Assembler(wanted);
    this.#bytes = bytes;
  }

  note(found: readonly Found[]): void {
    for (const { lane: name, stretch, isOld } of found) {
      const lane = this.#lanes.get(name) ?? { waiting: new Queue(), position: -Infinity };
      this.#lanes.set(name, lane);
      if (isOld) this.#old.push(stretch);
      else lane.waiting.push(stretch);
    }
  }

  /** Reads one block. False if there is none to read. */
  async read(): Promise<boolean> {
    const { done } = this.assembler;
    if (done >= this.#horizon) this.#horizon = Infinity;
    this.#blocks = this.#blocks.filter(({ last }) => last > done);
    let block: Block | undefined;
    for (const each of this.#blocks) {
      if (each.next <= this.#horizon && each.next < (block?.next ?? Infinity)) block = each;
    }
    if (block) {
      this.#add(block, (await block.stretch()).records);
      return true;
    }
    let lane: Lane | undefined;
    for (const each of this.#lanes.values()) {
      if ((each.current ?? each.waiting.first) && each.position < (lane?.position ?? Infinity)) lane = each;
    }
    const stretch = lane?.current ?? lane?.waiting.first;
    if (!lane || !stretch) return false;
    if (!lane.current) lane.waiting.shift();
    const { records, rest } = await this.#readNew(stretch);
    lane.current = rest;
    lane.position = records.at(-1)?.instant ?? lane.position;
    return true;
  }

  /** The lanes take turns. */
  async readOld(): Promise<boolean> {
    const stretch = this.#old.shift();
    const { rest } = stretch ? await this.#readNew(stretch) : { rest: undefined };
    if (rest) this.#old.push(rest);
    return stretch !== undefined;
  }

  async #readNew(stretch: Stretch): ReturnType<Stretch> {
    const read = await stretch();
    const block = { stretch, addedTo: -Infinity, next: Infinity, first: Infinity, last: -Infinity };
    for (const { instant } of read.records) {
      block.first = Math.min(block.first, instant);
      block.last = Math.max(block.last, instant);
    }
    this.#blocks.push(block);
    this.#add(block, read.records);
    return read;
  }

  #add(block: Block, records: readonly SinkRecord[]): void {
    block.next = Infinity;
    for (const record of records) {
      if (record.instant > this.#horizon) block.next = Math.min(block.next, record.instant);
      else if (record.instant > block.addedTo) this.assembler.add(record);
    }
    block.addedTo = this.#horizon;
  }

  /** To be called when all that is complete has been given. */
  lighten(): void {
    if (this.assembler.weight <= this.#bytes) return;
    const horizon = (this.#horizon = this.assembler.shed(this.#bytes / 2));
    for (const block of this.#blocks) {
      if (block.addedTo <= horizon) continue;
      block.addedTo = horizon;
      block.next = block.last > horizon ? Math.max(block.first, horizon + 1) : Infinity;
    }
  }
}

/** It ends after the last wanted instant, or with the job. */
export async function* gather(look: Look, wanted: Wanted, following: Following): AsyncGenerator<Complete> {
  const vigil = new Vigil(following);
  const gatherer = new Gatherer(wanted, vigil.limits.bytes);
  const { assembler } = gatherer;
  while (assembler.done < wanted.last) {
    vigil.check();
    if (!(await gatherer.read())) {
      const found = await vigil.timed(look);
      gatherer.note(found);
      if (found.length > 0) continue;
      const hasRead = (vigil.isOver || assembler.isOwed) && (await gatherer.readOld());
      if (!hasRead && !(await vigil.wait(assembler))) return;
    }
    for (const complete of assembler.complete()) {
      yield complete;
      vigil.check();
    }
    gatherer.lighten();
  }
}
