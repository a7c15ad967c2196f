// The frame of every view: the bar with navigation, connection and theme, and the side panel.

import './shell.css';
import type { JSX } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { AnswersPane } from '../answers/answers-pane.js';
import { run } from '../answers/run.js';
import { FlowView } from '../flow/flow-view.js';
import { OntologyView } from '../ontology/ontology-view.js';
import { WhyView } from '../why/why-view.js';
import { Button, Dot, Switch, type Choice } from '../ui/controls.js';
import { Icon, type IconName } from '../ui/icon.js';
import { Split } from '../ui/split.js';
import { Empty, messageOf, Notice } from '../ui/states.js';
import { Workbench } from '../workbench/workbench.js';
import { linkTo, place, type Place } from './place.js';
import { question, type Question } from './question.js';
import { connection, editFault, version, vocabulary } from './server.js';
import { Locked, signOut } from './sign-in.js';
import { storedSignal } from './stored.js';
import { theme, type Theme } from './theme.js';
import { token } from './token.js';

const SECTIONS: readonly { view: Place['view']; label: string; icon: IconName }[] = [
  { view: 'queries', label: 'Queries', icon: 'code' },
  { view: 'ontology', label: 'Ontology', icon: 'tree' },
  { view: 'flow', label: 'Flow', icon: 'flow' },
];

const THEMES: readonly Choice<Theme>[] = [
  { id: 'system', label: 'As the system', icon: 'system' },
  { id: 'light', label: 'Light', icon: 'light' },
  { id: 'dark', label: 'Dark', icon: 'dark' },
];

const CONNECTIONS = {
  connecting: { tone: 'plain', text: 'Connecting' },
  connected: { tone: 'good', text: 'Connected' },
  locked: { tone: 'plain', text: 'Signed out' },
  lost: { tone: 'bad', text: 'Reconnecting' },
} as const;

const ontologyShare = storedSignal('ontologyShare', 64);

function TopBar(): JSX.Element {
  const current = place.value.view === 'drafts' ? 'queries' : place.value.view;
  const { tone, text } = CONNECTIONS[connection.value];
  return (
    <header class="top-bar">
      <span class="brand">
        <img src="console/icon.svg" alt="" width={22} height={22} />
        <span class="wide">Ontide</span>
      </span>
      {vocabulary.value && <span class="project wide">{vocabulary.value.project}</span>}
      <nav aria-label="Views">
        {SECTIONS.map(({ view, label, icon }) => (
          <a key={view} href={linkTo({ view })} aria-current={view === current ? 'page' : undefined}>
            <Icon name={icon} />
            {label}
          </a>
        ))}
      </nav>
      <span class="spacer" />
      {version.value > 0 && (
        <span class="muted wide" title="The version of the ontology and static data. Each change adds one.">
          Version {version.value}
        </span>
      )}
      <span class="connection" role="status" aria-label="Connection">
        <Dot tone={tone} />
        <span class="wide">{text}</span>
      </span>
      {token.value !== undefined && connection.value !== 'locked' && (
        <Button kind="quiet" onClick={signOut}>
          Sign out
        </Button>
      )}
      <Switch label="Theme" choices={THEMES} value={theme.value} onChange={(id) => (theme.value = id)} />
    </header>
  );
}

/** A view that fails leaves the rest of the console standing. */
function Guarded({ children }: { readonly children: JSX.Element }): JSX.Element {
  const [error, retry] = useErrorBoundary(reportError) as [unknown, () => void];
  if (!error) return children;
  return (
    <Empty icon="error" title="This view has failed">
      <p>{messageOf(error)}</p>
      <Button onClick={retry}>Try again</Button>
    </Empty>
  );
}

function SidePanel({ asked }: { readonly asked: Question }): JSX.Element {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    if (!panel.current?.contains(document.activeElement)) opener.current = document.activeElement;
    panel.current?.focus();
  }, [asked]);
  function close(): void {
    question.value = undefined;
    if (opener.current instanceof HTMLElement) opener.current.focus();
  }
  const title = asked.answer && !asked.missing ? 'Why?' : 'Why not?';
  return (
    <aside
      class="side-panel"
      aria-label={title}
      tabIndex={-1}
      ref={panel}
      onKeyDown={(event) => event.key === 'Escape' && !event.defaultPrevented && close()}
    >
      <div class="toolbar">
        <h2>{title}</h2>
        <span class="spacer" />
        <Button kind="quiet" icon="close" label="Close" onClick={close} />
      </div>
      <Guarded>
        <WhyView question={asked} />
      </Guarded>
    </aside>
  );
}

function EditFault(): JSX.Element | null {
  if (!editFault.value) return null;
  const { file, line, column, message } = editFault.value;
  return (
    <Notice tone="warn">
      An edit is faulty, so the last good version runs.{' '}
      {file && <code>{[file, line, column].filter(Boolean).join(':')}:</code>} {message}
    </Notice>
  );
}

function View({ view }: Pick<Place, 'view'>): JSX.Element {
  if (connection.value === 'locked') return <Locked />;
  if (view === 'ontology') {
    // The answers stay in sight, so that one sees what an axiom does to them.
    const answers = run.value && <AnswersPane run={run.value} />;
    return <Split label="Height of the ontology" share={ontologyShare} upper={<OntologyView />} lower={answers} />;
  }
  return view === 'flow' ? <FlowView /> : <Workbench />;
}

export function App(): JSX.Element {
  const { view } = place.value;
  const project = vocabulary.value?.project;
  useEffect(() => void (document.title = project ? `${project} · Ontide` : 'Ontide'), [project]);
  useEffect(() => void (question.value = undefined), [view, run.value]);
  return (
    <div class="app">
      <TopBar />
      {connection.value === 'lost' && (
        <Notice tone="warn">The server cannot be reached. The console keeps trying, and goes on where it was.</Notice>
      )}
      <EditFault />
      <div class="app-body">
        <main class="pane">
          <Guarded key={view === 'drafts' ? 'queries' : view}>
            <View view={view} />
          </Guarded>
        </main>
        {question.value && <SidePanel asked={question.value} />}
      </div>
    </div>
  );
}
