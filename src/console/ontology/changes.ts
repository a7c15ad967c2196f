// The change to the ontology that the user is making, and what came of it. It outlasts a visit to another view.

import { batch, signal } from '@preact/signals';
import type { Change, Remark } from '../../server/shapes.js';
import { Problem, request } from '../shell/http.js';
import { prefixes, refresh, version } from '../shell/server.js';
import { storedSignal } from '../shell/stored.js';
import { messageOf } from '../ui/states.js';
import { unfilledIn } from './starters.js';
import { asTyped, documentOf, withoutComments } from './turtle.js';

export type Action = 'add' | 'retract';

type Intent = 'tried' | 'made' | 'undone';

export interface Edit {
  readonly action: Action;
  readonly text: string;
  /** The one to retract from, if that is known. */
  readonly document?: string;
}

/** A remark that is about the edit's own text has a line in that, and no file. */
export type Outcome =
  | { readonly kind: Intent | 'unchanged'; readonly edit: Edit; readonly change: Change }
  | { readonly kind: 'refused'; readonly edit: Edit; readonly fault: Remark; readonly isUndoing?: boolean };

export const action = signal<Action>('add');
export const drafts = { add: storedSignal('axioms', ''), retract: signal('') };
export const outcome = signal<Outcome | undefined>(undefined);
export const isBusy = signal(false);

/** The listed axiom that was last chosen for retraction. */
let chosen: Edit | undefined;

/** The latest request. A dry run gives way to the next, and a change does not. */
let latest: { readonly kind: Intent } | undefined;

async function send(edit: Edit, kind: Intent): Promise<Outcome> {
  const document = documentOf(edit.text, prefixes.value);
  const { name, text } = document;
  const [flag, before] = [kind === 'tried' ? '?dry-run' : '', version.value];
  try {
    const response = await (edit.action === 'add'
      ? request(`ontology/${name}${flag}`, { method: 'PUT', body: text, type: 'text/turtle' })
      : request(`ontology${flag}`, { method: 'PATCH', body: { retract: text, document: edit.document } }));
    const change = (await response.json()) as Change;
    const warnings = change.warnings.map((each) =>
      each.file === `/ontology/${name}` ? asTyped(document, each) : each,
    );
    const isSame = kind === 'made' && edit.action === 'add' && response.status === 200 && change.version === before;
    return { kind: isSame ? 'unchanged' : kind, edit, change: { ...change, warnings } };
  } catch (error) {
    // Under 409 the place is in a query that would no longer compile.
    const place = error instanceof Problem && error.status === 400 ? { line: error.line, column: error.column } : {};
    const fault = asTyped(document, { message: messageOf(error), ...place });
    return { kind: 'refused', edit, fault, isUndoing: kind === 'undone' };
  }
}

async function perform(edit: Edit, kind: Intent): Promise<void> {
  if ((isBusy.value && latest?.kind !== 'tried') || withoutComments(edit.text).trim() === '') return;
  const own = (latest = { kind });
  isBusy.value = true;
  const fault = unfilledIn(edit.text);
  const result: Outcome = fault ? { kind: 'refused', edit, fault } : await send(edit, kind);
  if (result.kind === 'made' || result.kind === 'undone') await refresh();
  if (own !== latest) return;
  batch(() => {
    if (result.kind === 'made' && drafts[edit.action].value === edit.text) drafts[edit.action].value = '';
    outcome.value = result;
    isBusy.value = false;
  });
}

function drafted(): Edit {
  const edit = { action: action.value, text: drafts[action.value].value };
  return edit.action === chosen?.action && edit.text === chosen.text ? chosen : edit;
}

export function dryRun(): void {
  void perform(drafted(), 'tried');
}

export function apply(): void {
  void perform(drafted(), 'made');
}

export function undo(edit: Edit, { name }: Change): void {
  const { text } = edit;
  void perform(edit.action === 'add' ? { action: 'retract', text, document: name } : { action: 'add', text }, 'undone');
}

/** Puts an axiom in the box, and shows what retracting it would do. */
export function proposeRetraction(text: string, document: string): void {
  chosen = { action: 'retract', text, document };
  batch(() => {
    action.value = 'retract';
    drafts.retract.value = text;
  });
  dryRun();
}
