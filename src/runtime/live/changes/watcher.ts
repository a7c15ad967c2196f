// Follows the edits to a running project's files. It polls, which works alike on every file system and for editors that
// save by renaming. All that has changed is applied as one, or else none of it.

import { relative } from 'node:path';
import type { TableReport } from '../../../sources/table.js';
import { formatDiagnostic, OntideError, type Diagnostic } from '../../../values/errors.js';
import { pause } from '../../../waiting/pause.js';
import { changesBetween, Watchlist, type Stamps } from '../../project/watchlist.js';
import type { Service } from '../service.js';
import { Stopped } from '../subscribers/subscriber.js';
import type { Edit } from './live-documents.js';

export interface WatchListeners {
  /** `isMended` if there was a fault until now. `warnings` are those that are new. */
  readonly onEdit: (edit: Edit & { readonly files: readonly string[]; readonly isMended: boolean }) => void;
  /** Of the tables that have been loaded anew. */
  readonly onTables?: (reports: readonly TableReport[]) => void;
  readonly onFault: (error: unknown) => void;
}

const POLL_MS = 150;
/** Polls for which the files must lie still: usually, and if one is empty or gone, as in the midst of being saved. */
const PATIENCE = { usual: 1, suspect: 6 };

/** The report of a change repeats a query's warnings, with its name before them. */
function keyOf({ location, message }: Diagnostic): string {
  return `${location?.file} ${message.replace(/^query \S+: /, '')}`;
}

export class Watcher {
  readonly #service: Service;
  readonly #listeners: WatchListeners;
  readonly #watchlist = new Watchlist();
  /** As the files were when they were last read, and at the last poll. */
  #read: Stamps | undefined;
  #seen: Stamps = new Map();
  #stillFor = 0;
  #warnings: ReadonlySet<string>;

  constructor(service: Service, listeners: WatchListeners) {
    this.#service = service;
    this.#listeners = listeners;
    this.#warnings = new Set(service.warnings.map(keyOf));
  }

  async run(signal: AbortSignal): Promise<void> {
    do await this.poll();
    while (await pause(POLL_MS, signal));
  }

  /** The first reads the files at once, to learn which they are, and since they may have changed during the start. */
  async poll(): Promise<void> {
    const stamps = this.#watchlist.stamps();
    this.#stillFor = changesBetween(this.#seen, stamps).length > 0 ? 0 : this.#stillFor + 1;
    this.#seen = stamps;
    if (!this.#read) return this.#apply(stamps, []);
    const changed = changesBetween(this.#read, stamps);
    const isSuspect = changed.some((path) => stamps.get(path)?.isEmpty !== false);
    if (changed.length > 0 && this.#stillFor >= PATIENCE[isSuspect ? 'suspect' : 'usual']) {
      await this.#apply(stamps, changed);
    }
  }

  async #apply(before: Stamps, changed: readonly string[]): Promise<void> {
    const service = this.#service;
    const reading = service.version.written.reread({ watchlist: this.#watchlist });
    await reading.catch(() => undefined);
    const after = this.#watchlist.stamps();
    // What was read may be half of a save. It is read again once that is over.
    if (changesBetween(before, after).some((path) => before.has(path))) return;
    // A file that has only now been heard of has no stamp from before it was read, so it is read once more.
    this.#read = before;
    try {
      const known = new Set(service.project.tableReports);
      const edit = await service.follow(await reading);
      this.#listeners.onTables?.(service.project.tableReports.filter((report) => !known.has(report)));
      const isMended = service.editFault !== undefined;
      service.editFault = undefined;
      const warnings = this.#newAmong([...service.warnings, ...edit.warnings]);
      const files = changed.map((path) => relative(process.cwd(), path));
      if (isMended || edit.isChange || warnings.length > 0)
        this.#listeners.onEdit({ ...edit, warnings, files, isMended });
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    const service = this.#service;
    const fault = error instanceof OntideError ? error : { message: `a fault in Ontide: ${String(error)}` };
    if (error instanceof OntideError && error.location) this.#watchlist.addFile(error.location.file);
    const isKnown = service.editFault && formatDiagnostic(service.editFault) === formatDiagnostic(fault);
    service.editFault = fault;
    if (!isKnown && !(error instanceof Stopped)) this.#listeners.onFault(error);
  }

  /** One that has only moved to another line is not new. */
  #newAmong(warnings: readonly Diagnostic[]): Diagnostic[] {
    const all = new Map(warnings.map((warning) => [keyOf(warning), warning]));
    const known = this.#warnings;
    this.#warnings = new Set(all.keys());
    return [...all].filter(([key]) => !known.has(key)).map(([, warning]) => warning);
  }
}
