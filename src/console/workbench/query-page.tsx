// One query: its text, what is wrong with it, and its answers.

import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { QueryEntry, Remark } from '../../server/shapes.js';
import { AnswersPane } from '../answers/answers-pane.js';
import { statementOf } from '../answers/query-text.js';
import { begin, isGoing, run } from '../answers/run.js';
import type { Start } from '../answers/start.js';
import { Editor, SUBMIT_KEYS, type EditorHandle, type Fault } from '../editor/editor.js';
import type { Language } from '../editor/languages.js';
import { request } from '../shell/http.js';
import { goTo, linkTo, type Place } from '../shell/place.js';
import { refresh, streams } from '../shell/server.js';
import { storedSignal } from '../shell/stored.js';
import { Badge, Button } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { Split } from '../ui/split.js';
import { useCheck } from './check.js';
import { SaveDialog, TimeDialog } from './dialogs.js';
import { drafts, keepDraft, type Draft } from './drafts.js';
import { Faults } from './faults.js';
import { StartChoice } from './start-choice.js';

const LANGUAGE_NAMES: Partial<Record<Language, string>> = {
  sparql: 'SPARQL',
  starql: 'STARQL',
  sql: 'SQL',
  tessla: 'TeSSLa',
  rtlola: 'RTLola',
};

const editorShare = storedSignal('editorShare', 40);

/** So that a chart has a line at once. */
const FIRST_START: Start = 'recent';

interface QueryPageProps {
  readonly page: Place;
  /** Absent for a draft. */
  readonly entry?: QueryEntry;
  readonly onSaved?: () => void;
}

export function QueryPage({ page, entry, onSaved }: QueryPageProps): JSX.Element {
  const link = linkTo(page);
  const title = page.view === 'drafts' ? `Draft ${page.item}` : (page.item ?? '');
  const draft = drafts.value[link];
  const text = draft?.text ?? entry?.text ?? '';
  const name = page.view === 'drafts' ? `draft${page.item}` : page.item;
  const isRegistered = entry !== undefined && !draft;
  const own = run.value?.order.page === link ? run.value : undefined;
  const isRunning = useComputed(() => !!run.value && isGoing(run.value.snapshot.value)).value && !!own;
  const [start, setStart] = useState<Start>(own?.order.start ?? FIRST_START);
  const [dialog, setDialog] = useState<'save' | 'time' | 'remove'>();
  const [isMonitor, setIsMonitor] = useState(false);
  const inputs = useComputed(() => streams.value.map((stream) => stream.name).join('\n')).value.split('\n');
  const on = isMonitor ? (draft?.on ?? entry?.streams[0] ?? inputs[0]) : undefined;
  const check = useCheck({ text, name, on });
  const language = check?.language ?? 'sparql';
  const editor = useRef<EditorHandle>(null);
  useEffect(() => setIsMonitor(language === 'tessla' || language === 'rtlola'), [language]);

  const faults = useMemo(() => {
    // Of a text that is registered, the service knows better than a check of it alone.
    const errors: readonly Remark[] = isRegistered
      ? entry.error
        ? [{ message: entry.error }]
        : []
      : (check?.errors ?? []);
    const found = [
      ...errors.map((error) => ({ ...error, severity: 'error' as const })),
      ...(check?.warnings ?? []).map((warning) => ({ ...warning, severity: 'warning' as const })),
    ];
    return found.map(({ file, line, column, message, severity }): Fault => {
      const isHere = file === undefined || file === name;
      return isHere ? { line, column, message, severity } : { message: `${message} (${file}:${line})`, severity };
    });
  }, [check, isRegistered, entry?.error]);

  function runFrom(from: Start): void {
    setStart(from);
    if (text.trim() === '') return;
    begin({ page: link, title, text, name, on, start: from, isRegistered });
  }
  function edit(changed: Draft): void {
    const isAsRegistered = changed.text === entry?.text && changed.on === undefined;
    keepDraft(page, isAsRegistered ? undefined : changed);
  }
  async function remove(): Promise<void> {
    if (entry) await request(`queries/${encodeURIComponent(entry.name)}`, { method: 'DELETE' });
    await refresh();
    keepDraft(page, undefined);
    goTo({ view: 'queries' }, true);
    begin(undefined);
  }
  function saved(item: string): void {
    begin(undefined);
    keepDraft({ view: 'queries', item }, undefined);
    keepDraft(page, undefined);
    goTo({ view: 'queries', item }, true);
    onSaved?.();
  }

  // A registered query is running anyway, so its answers show without being asked for. This comes before the
  // page is painted, or it could end a run that a quick user has begun.
  useLayoutEffect(() => {
    if (isRegistered && (!own || own.order.text !== text)) runFrom(start);
    else if (!own) begin(undefined);
    if (!entry && !own) editor.current?.show();
  }, [entry?.text, !draft, !own]);

  function onKeyDown({ key, ctrlKey, metaKey, defaultPrevented }: KeyboardEvent): void {
    if (key === 'Enter' && (ctrlKey || metaKey) && !defaultPrevented && !dialog) runFrom(start);
  }

  const close = (): void => setDialog(undefined);
  return (
    <div class="pane" onKeyDown={onKeyDown}>
      <div class="toolbar query-bar">
        <h1 title={title}>{title}</h1>
        {check && <Badge>{LANGUAGE_NAMES[language]}</Badge>}
        {entry && draft && <Badge tone="warn">Edited</Badge>}
        {own && own.order.text !== text && (
          <Badge title="The answers below are those of the text as it was run">Not run yet</Badge>
        )}
        <span class="spacer" />
        {entry && draft && (
          <Button kind="quiet" icon="undo" label="Undo all edits" onClick={() => keepDraft(page, undefined)} />
        )}
        <Button
          kind="quiet"
          icon="trash"
          label={entry ? 'Remove the query' : 'Delete the draft'}
          onClick={() => setDialog('remove')}
        />
        <Button disabled={!draft} onClick={() => setDialog('save')}>
          Save…
        </Button>
        {isMonitor && (
          <select
            aria-label="The stream that the monitor reads"
            value={on}
            onChange={({ currentTarget }) => edit({ text, on: currentTarget.value })}
          >
            {inputs.map((input) => (
              <option key={input} value={input}>
                On {input}
              </option>
            ))}
          </select>
        )}
        {(!check || check.continuous || check.errors.length > 0) && (
          <StartChoice start={start} onChoose={(choice) => (choice === 'ask' ? setDialog('time') : runFrom(choice))} />
        )}
        <Button icon="stop" disabled={!isRunning} onClick={() => own?.stop()}>
          <span class="spare">Stop</span>
        </Button>
        <Button
          kind="primary"
          icon="play"
          title={SUBMIT_KEYS}
          aria-keyshortcuts="Control+Enter Meta+Enter"
          onClick={() => runFrom(start)}
        >
          Run
        </Button>
      </div>
      <Split
        label="Height of the editor"
        share={editorShare}
        upper={
          <>
            <Editor
              label="Query text"
              language={language}
              value={text}
              firstLine={statementOf(entry?.text ?? '', name).line}
              faults={faults}
              handle={editor}
              placeholder="A query in SPARQL with windows, STARQL or SQL, or a monitor"
              onChange={(changed) => edit({ ...draft, text: changed })}
              onSubmit={() => runFrom(start)}
            />
            <Faults faults={faults} onChoose={(fault) => editor.current?.show(fault)} />
          </>
        }
        lower={
          <AnswersPane
            run={own}
            planOf={isRegistered ? { query: entry.name } : { text, name, on }}
            onRestart={runFrom}
          />
        }
      />
      {dialog === 'save' && (
        <SaveDialog text={text} name={page.view === 'drafts' ? '' : name} on={on} onSaved={saved} onClose={close} />
      )}
      {dialog === 'time' && (
        <TimeDialog
          initial={
            typeof start === 'object'
              ? start.after
              : (streams.peek().find((stream) => check?.streams.includes(stream.name))?.watermark ??
                new Date().toISOString())
          }
          onChosen={(after) => runFrom({ after })}
          onClose={close}
        />
      )}
      {dialog === 'remove' && (
        <Dialog
          title={`${entry ? 'Remove' : 'Delete'} ${title}?`}
          action={entry ? 'Remove' : 'Delete'}
          isDangerous
          onAction={remove}
          onClose={close}
        >
          <p class="muted">
            {entry
              ? 'The server stops running it, and every subscription to it ends. No file of the project is touched.'
              : 'Its text is kept nowhere else.'}
          </p>
        </Dialog>
      )}
    </div>
  );
}
