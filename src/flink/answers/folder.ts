// The files that a job has committed. Until a checkpoint commits a file, its name begins with a dot.
//
// A subtask numbers its files one after another, with a gap only after a recovery. So what has been seen is kept as runs
// of numbers, and new files are found by asking for the next name. Only a thorough look lists the folder.

import { access, mkdir, opendir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Found, Look, Stretch } from './gather.js';
import type { Kind } from './part-file.js';
import { failed, firstInstantIn, stretchOf } from './part-file.js';
import type { FolderSink } from './sink.js';

const KINDS = ['rows', 'marks'] as const;
/** The name of a subtask's files, and their number. */
const PART = /^(part-.*-)(0|[1-9]\d{0,14})$/;
const BLOCK_BYTES = 1 << 18;

type Run = [first: number, last: number];

export async function prepareFolder({ path }: FolderSink): Promise<void> {
  for (const kind of KINDS) await mkdir(join(path, kind), { recursive: true }).catch(failed('write in', path));
}

export async function removeFolder({ path }: FolderSink): Promise<void> {
  for (const kind of KINDS) await rm(join(path, kind), { recursive: true, force: true }).catch(failed('remove', path));
  // It stays if it holds something else.
  await rmdir(path).catch(() => undefined);
}

/** The runs must be in order. */
function joined(runs: readonly Run[]): Run[] {
  const all: Run[] = [];
  for (const [first, last] of runs) {
    const before = all.at(-1);
    if (before && before[1] + 1 >= first) before[1] = last;
    else all.push([first, last]);
  }
  return all;
}

function runsOf(numbers: readonly number[]): Run[] {
  return joined(numbers.map((number) => [number, number]));
}

class Subtask {
  readonly #kind: Kind;
  /** The path of its files, but for their numbers. */
  readonly #stem: string;
  readonly #blockBytes: number;
  #seen: Run[] = [];

  constructor(kind: Kind, stem: string, blockBytes: number) {
    this.#kind = kind;
    this.#stem = stem;
    this.#blockBytes = blockBytes;
  }

  hasSeen(number: number): boolean {
    return this.#seen.some(([first, last]) => first <= number && number <= last);
  }

  /** The numbers that follow on from its last file's. */
  async next(): Promise<number[]> {
    const numbers: number[] = [];
    for (let number = (this.#seen.at(-1)?.[1] ?? -1) + 1; ; number++) {
      try {
        await access(this.#stem + number);
      } catch {
        return numbers;
      }
      numbers.push(number);
    }
  }

  async take(numbers: number[], after: number): Promise<Found[]> {
    numbers.sort((a, b) => a - b);
    const old = this.#seen.length === 0 ? await this.#countOld(numbers, after) : 0;
    const [past, fresh] = [runsOf(numbers.slice(0, old)), runsOf(numbers.slice(old))];
    this.#seen = joined([...this.#seen, ...past, ...fresh].sort(([a], [b]) => a - b));
    const lane = this.#stem;
    return [
      // The newest of the old are the likeliest to have what is wanted.
      ...past.reverse().map(([first, last]) => ({ lane, stretch: this.#files(last, first), isOld: true })),
      ...fresh.map(([first, last]) => ({ lane, stretch: this.#files(first, last) })),
    ];
  }

  /** How many of the files seem to end by `after`: those before the last that begins by then. */
  async #countOld(numbers: readonly number[], after: number): Promise<number> {
    let [low, high] = [0, numbers.length];
    while (high - low > 1 && after > -Infinity) {
      const middle = (low + high) >>> 1;
      if ((await firstInstantIn(this.#stem + numbers[middle])) <= after) low = middle;
      else high = middle;
    }
    return low;
  }

  /** From one number up or down to another. `left` is what is unread of the first. */
  #files(from: number, to: number, left?: Stretch): Stretch {
    return async () => {
      const stretch = left ?? stretchOf(this.#kind, { name: this.#stem + from, unit: 'line' }, this.#blockBytes);
      const { records, rest } = await stretch();
      if (rest) return { records, rest: this.#files(from, to, rest) };
      return { records, rest: from === to ? undefined : this.#files(from + Math.sign(to - from), to) };
    };
  }
}

export function lookInFolder({ path }: FolderSink, after: number, blockBytes = BLOCK_BYTES): Look {
  const subtasks = { rows: new Map<string, Subtask>(), marks: new Map<string, Subtask>() };

  async function list(kind: Kind, fresh: Map<Subtask, number[]>): Promise<void> {
    for await (const { name } of await opendir(join(path, kind), { bufferSize: 1024 })) {
      const [, stem, digits] = PART.exec(name) ?? [];
      if (!stem) continue;
      const subtask = subtasks[kind].get(stem) ?? new Subtask(kind, join(path, kind, stem), blockBytes);
      subtasks[kind].set(stem, subtask);
      if (subtask.hasSeen(Number(digits))) continue;
      const numbers = fresh.get(subtask) ?? [];
      fresh.set(subtask, numbers);
      numbers.push(Number(digits));
    }
  }

  return async (isThorough) => {
    const fresh = new Map<Subtask, number[]>();
    // Marks first, so that the rows that were committed with them are found too.
    for (const kind of ['marks', 'rows'] as const) {
      if (isThorough) await list(kind, fresh).catch(failed('read', join(path, kind)));
      else for (const subtask of subtasks[kind].values()) fresh.set(subtask, await subtask.next());
    }
    const found: Found[] = [];
    for (const [subtask, numbers] of fresh) found.push(...(await subtask.take(numbers, after)));
    return found;
  };
}
