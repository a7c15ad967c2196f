// The box in which axioms are added and retracted.

import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { run } from '../answers/run.js';
import { Editor, SUBMIT_KEYS, type EditorHandle, type Fault } from '../editor/editor.js';
import { linkTo } from '../shell/place.js';
import { prefixes, queries, vocabulary } from '../shell/server.js';
import { Button, Switch, type Choice } from '../ui/controls.js';
import { prefixedName } from '../ui/terms.js';
import { Code } from '../ui/parts.js';
import { action, apply, drafts, dryRun, isBusy, outcome, type Action, type Outcome } from './changes.js';
import type { Sort } from './hierarchy.js';
import { OutcomeView } from './outcome-view.js';
import { StarterForm } from './starter-form.js';
import { filled, STARTERS, type Starter } from './starters.js';
import { newNames, withoutComments } from './turtle.js';

const ACTIONS: readonly Choice<Action>[] = [
  { id: 'add', label: 'Add' },
  { id: 'retract', label: 'Retract' },
];

const MOST_NEW_NAMES = 6;

const HELP = {
  add: 'Write Turtle, or start from a sentence. The project’s prefixes are known. Queries go on running, and no file is changed.',
  retract: 'Write an axiom as the ontology states it, or press the bin beside one. No file is changed.',
};

function faultsOf(shown: Outcome | undefined): Fault[] {
  if (shown?.kind === 'refused') return [{ ...shown.fault, severity: 'error' }];
  const own = shown?.kind === 'tried' ? shown.change.warnings.filter(({ file }) => file === undefined) : [];
  return own.map((warning) => ({ ...warning, severity: 'warning' }));
}

/** On a closed menu, an arrow key would choose the first sentence before the rest were seen. */
function openByArrow(event: KeyboardEvent): void {
  const menu = event.currentTarget as HTMLSelectElement;
  if (!event.key.startsWith('Arrow') || typeof menu.showPicker !== 'function') return;
  event.preventDefault();
  menu.showPicker();
}

function NewNames({ text }: { readonly text: string }): JSX.Element | null {
  const { classes = [], properties = [], individuals = [] } = vocabulary.value ?? {};
  const known = useMemo(
    () => new Set([classes, properties, individuals].flatMap((terms) => terms.map(({ iri }) => iri))),
    [vocabulary.value],
  );
  const names = newNames(text, prefixes.value, (iri) => known.has(iri));
  if (names.length === 0) return null;
  return (
    <p class="muted">
      New to the project: <Code text={names.slice(0, MOST_NEW_NAMES).join(', ')} />
      {names.length > MOST_NEW_NAMES && ' and more'}
    </p>
  );
}

/** `selected` fills the first blank of its sort in a sentence. */
export function AxiomBox({ selected }: { readonly selected?: { sort: Sort; iri: string } }): JSX.Element {
  const [sentence, setSentence] = useState<{ starter: Starter; given: string[] }>();
  const editor = useRef<EditorHandle>(null);
  const draft = drafts[action.value];
  const isAdding = action.value === 'add';
  const last = outcome.value;
  const isOfDraft = last?.edit.action === action.value && last.edit.text === draft.value;
  const isDone = last?.kind === 'made' || last?.kind === 'undone';
  // The refusal of an undoing is about a text that is no longer in the box.
  const shown = isOfDraft || isDone || (last?.kind === 'refused' && last.isUndoing) ? last : undefined;
  const faults = useMemo(() => faultsOf(isOfDraft ? last : undefined), [last, isOfDraft]);
  const isEmpty = withoutComments(draft.value).trim() === '';

  useEffect(() => setSentence(undefined), [isAdding]);
  const seen = useRef(last);
  useEffect(() => {
    if (last === seen.current) return;
    seen.current = last;
    if (last?.kind === 'made') setSentence(undefined);
    // The button that was pressed is now gone or disabled, or lies far from the box.
    if (isDone || (last?.kind === 'tried' && last.edit.document !== undefined)) editor.current?.show();
  }, [last]);

  function givenFor({ blanks }: Starter): string[] {
    const at = selected ? blanks.indexOf(selected.sort) : -1;
    return blanks.map((_, place) => (selected && place === at ? prefixedName(selected.iri, prefixes.value) : ''));
  }

  function start({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void {
    const starter = STARTERS[Number(menu.value)];
    setSentence({ starter, given: givenFor(starter) });
    menu.value = '';
  }

  return (
    <section class="axiom-box pane" aria-label="Change the ontology">
      <div class="toolbar">
        <Switch label="Change" choices={ACTIONS} value={action.value} onChange={(id) => (action.value = id)} />
        <span class="spacer" />
        <Button disabled={isEmpty} title="See what each query would gain and lose. Nothing changes." onClick={dryRun}>
          Dry run
        </Button>
        <Button
          kind="primary"
          icon={isAdding ? 'plus' : 'trash'}
          disabled={isEmpty}
          title={SUBMIT_KEYS}
          onClick={apply}
        >
          {isAdding ? 'Add' : 'Retract'}
        </Button>
      </div>
      {isAdding && sentence && (
        <StarterForm
          key={sentence}
          {...sentence}
          onSubmit={dryRun}
          onClose={() => {
            setSentence(undefined);
            editor.current?.show();
          }}
        />
      )}
      {isAdding && !sentence && (
        <div class="starter">
          <select aria-label="Start from a sentence" onChange={start} onKeyDown={openByArrow}>
            <option value="" hidden>
              Start from a sentence…
            </option>
            {STARTERS.map((starter, at) => (
              <option value={at}>{filled(starter.sentence, givenFor(starter))}</option>
            ))}
          </select>
        </div>
      )}
      <div class="axiom-editor">
        <Editor
          label="Axioms"
          language="turtle"
          value={draft.value}
          onChange={(text) => (draft.value = text)}
          onSubmit={apply}
          faults={faults}
          placeholder=":Pump rdfs:subClassOf :Machine ."
          handle={editor}
        />
      </div>
      <div class="sheet scroll" aria-busy={isBusy.value}>
        {isAdding && <NewNames text={draft.value} />}
        {shown && <OutcomeView outcome={shown} onPlace={(place) => editor.current?.show(place)} />}
        {!shown && <p class="muted">{isBusy.value ? 'Working…' : HELP[action.value]}</p>}
        {!shown && !run.value && queries.value.length > 0 && (
          <p class="muted">
            <a href={linkTo({ view: 'queries' })}>Open a query</a> first, and its live answers will show below as you
            change the ontology.
          </p>
        )}
      </div>
    </section>
  );
}
