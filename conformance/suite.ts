// What a conformance suite gives the runner, and what its cases may use.

import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Records what a case did, such as its query and its answer. Shown only when the case is asked for by name. */
export type Note = (title: string, text: string) => void;

export interface Case {
  /** Unique in its suite. */
  readonly name: string;
  /** The case passes if this returns, and fails with the message of whatever it throws. */
  readonly run: (note: Note) => Promise<void> | void;
}

export interface Suite {
  /** Its exceptions, if it has any, are in exceptions/NAME.yaml: one `case: reason` each. */
  readonly name: string;
  /** The share of its cases that must pass, from 0 to 1. Exceptions count as failures. */
  readonly leastRate: number;
  /** `folder` is the absolute path of the folder that holds all the suites. */
  readonly cases: (folder: string) => Promise<readonly Case[]> | readonly Case[];
}

/** Writes files, by relative path, to a temporary folder that lasts as long as `use` does. */
export async function withProject<T>(
  files: Readonly<Record<string, string | Uint8Array>>,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'ontide-conformance-'));
  try {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content);
    }
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
