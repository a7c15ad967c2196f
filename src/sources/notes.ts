// What was found out about how an input is written, where that is not plain and the project does not say.

import type { Diagnostic } from '../values/errors.js';

export interface Note {
  readonly kind:
    | 'encoding'
    | 'separator'
    | 'skip'
    | 'names'
    | 'keys'
    | 'decimal'
    | 'integers'
    | 'booleans'
    | 'totals'
    | 'units'
    | 'dates'
    | 'nulls'
    | 'spaces'
    | 'blank rows';
  /** Follows "is read with". */
  readonly what: string;
  /** The setting that would state it. */
  readonly setting?: string;
  /** Nobody would doubt it, so it goes unsaid. */
  readonly isObvious?: boolean;
}

/** Keeps the first note of each kind. */
export class Notes {
  readonly #kinds = new Set<Note['kind']>();
  #fresh: Note[] | undefined;

  has(kind: Note['kind']): boolean {
    return this.#kinds.has(kind);
  }

  add(note: Note): void {
    if (!this.has(note.kind)) (this.#fresh ??= []).push(note);
    this.#kinds.add(note.kind);
  }

  /** Those since the last call. */
  take(): Note[] | undefined {
    const fresh = this.#fresh;
    this.#fresh = undefined;
    return fresh;
  }
}

function listed(parts: readonly string[]): string {
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : parts[0];
}

/** The hint is left out for an input that no project describes. */
export function warningAbout(input: string, notes: readonly Note[] = [], source?: string): Diagnostic | undefined {
  const said = notes.filter(({ isObvious }) => !isObvious);
  if (said.length === 0) return undefined;
  const message = `${input} is read with ${listed(said.map(({ what }) => what))}`;
  const settings = said.flatMap(({ setting }) => setting ?? []);
  if (source === undefined || settings.length === 0) return { message };
  return { message, hint: `To confirm or change that, give ${source} the keys { ${settings.join(', ')} }.` };
}
