// The answers of a run, as a table, a chart or a map, with what there is to say about them.

import './answers.css';
import type { ComponentType, JSX } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { PlanView } from './plan-view.js';
import { question, type Subject } from '../shell/question.js';
import { storedSignal } from '../shell/stored.js';
import { SUBMIT_KEYS } from '../editor/editor.js';
import { Button, Switch, Tabs, type Choice } from '../ui/controls.js';
import { formatTime, plural } from '../ui/format.js';
import { Empty, Failure, Loading, messageOf, Notice, sentence } from '../ui/states.js';
import { useLoaded } from '../ui/use-loaded.js';
import { AnswerTable } from './answer-table.js';
import { csvOf, jsonOf } from './files.js';
import { latestLines, logLines, type Line } from './lines.js';
import type { Change } from './marks.js';
import { isGoing, type Run, type Snapshot } from './run.js';
import type { Start } from './start.js';
import { StatusLine } from './status-line.js';
import { Waiting } from './waiting.js';

type Tab = 'table' | 'chart' | 'map' | 'plan';
type Extent = 'latest' | 'log';

const TABS: readonly Choice<Tab>[] = [
  { id: 'table', label: 'Table', icon: 'table' },
  { id: 'chart', label: 'Chart', icon: 'chart' },
  { id: 'map', label: 'Map', icon: 'map' },
  { id: 'plan', label: 'Plan', icon: 'plan' },
];

const EXTENTS: readonly Choice<Extent>[] = [
  { id: 'latest', label: 'Latest' },
  { id: 'log', label: 'Log' },
];

/** It holds for each query that has such a tab. */
const preferredTab = storedSignal<Tab>('tab', 'table');

export interface PictureProps {
  readonly snapshot: Snapshot;
  readonly onWhy?: (line: Pick<Line, 'row' | 'time'>) => void;
}

const PICTURES = {
  chart: async () => (await import('./chart.js')).Chart,
  map: async () => (await import('./map.js')).AnswerMap,
};

/** Their libraries are large, so each is loaded when it is first shown. */
function Picture({ kind, ...props }: PictureProps & { readonly kind: keyof typeof PICTURES }): JSX.Element {
  const { value: Loaded, error } = useLoaded<ComponentType<PictureProps>>(PICTURES[kind], []);
  if (error) return <Failure error={`The ${kind} could not be loaded. Reload the page.`} />;
  return Loaded ? <Loaded {...props} /> : <Loading what={`Loading the ${kind}`} />;
}

function tabsFor(snapshot: Snapshot | undefined, hasPlan: boolean): Choice<Tab>[] {
  const { numbers = [], times = [], geometries = [], position } = snapshot?.roles ?? {};
  const isTimed = snapshot?.reached !== undefined || times.length > 0;
  const has = {
    table: true,
    chart: numbers.length > 0 && isTimed,
    map: geometries.length > 0 || !!position,
    plan: hasPlan,
  };
  return TABS.filter(({ id }) => has[id]);
}

function save(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

function ChangeNotice({ change, onDismiss }: { readonly change: Change; readonly onDismiss: () => void }): JSX.Element {
  const { version, time, gained, lost } = change;
  const effects = [
    gained > 0 && `${plural(gained, 'row')} new`,
    lost.length > 0 && `${plural(lost.length, 'row')} gone`,
  ];
  return (
    <Notice tone="accent" onDismiss={onDismiss}>
      Under version {version}
      {time && `, from ${formatTime(time)}`}: {effects.filter(Boolean).join(', ') || 'no row is new or gone so far'}.
    </Notice>
  );
}

interface PaneProps {
  readonly run?: Run;
  /** What the tab of the plan is about. Away from the editor there is none, and the pane names its query. */
  readonly planOf?: Subject;
  readonly onRestart?: (start: Start) => void;
}

export function AnswersPane({ run, planOf, onRestart }: PaneProps): JSX.Element {
  const panel = useId();
  const [chosenExtent, setExtent] = useState<Extent>();
  const [showsPlan, setShowsPlan] = useState(false);
  const [pauses, setPauses] = useState<Readonly<Record<string, boolean>>>({});
  const pause = (how: string, is: boolean): void =>
    setPauses((all) => (!!all[how] === is ? all : { ...all, [how]: is }));
  useEffect(() => setPauses({}), [run, chosenExtent, preferredTab.value]);

  const live = run?.snapshot.value;
  const isAsking = question.value !== undefined;
  const isPaused = isAsking || Object.values(pauses).includes(true);
  // A press of the pointer holds the lines still, but is too short to speak of.
  const saysPaused = isAsking || Object.values({ ...pauses, pointer: false }).includes(true);
  const held = useRef({ run, snapshot: live });
  if (!isPaused || held.current.run !== run) held.current = { run, snapshot: live };
  const { snapshot } = held.current;

  const tabs = tabsFor(snapshot, !!planOf);
  const tab = showsPlan ? 'plan' : (tabs.find(({ id }) => id === preferredTab.value)?.id ?? 'table');
  const isTimed = snapshot?.reached !== undefined;
  const extent = isTimed ? (chosenExtent ?? (snapshot.areEvents ? 'log' : 'latest')) : 'latest';
  const latest = snapshot?.entries.at(-1);
  const lines =
    extent === 'log'
      ? logLines(snapshot?.entries ?? [])
      : latestLines(latest, (live?.change && snapshot?.change?.lost) ?? []);

  function ask(line?: Pick<Line, 'row' | 'time' | 'mark'>): void {
    if (!run || !snapshot) return;
    const { vars, roles } = snapshot;
    const missing = line?.mark === 'lost';
    // A lost row's numbers were those of an earlier instant, so the question is about what it was of.
    const parts = Object.entries(line?.row ?? {}).filter(([name]) => !isTimed || roles.keys.includes(name));
    const answer = missing ? Object.fromEntries(parts) : line?.row;
    question.value = { subject: run.subject, vars, time: line?.time, answer, missing };
  }

  const onWhy = snapshot?.hasProofs ? ask : undefined;

  function download(format: 'csv' | 'json'): void {
    if (!run || !snapshot) return;
    const { title } = run.order;
    const instants =
      (tab === 'table' && extent === 'latest') || !isTimed ? snapshot.entries.slice(-1) : snapshot.entries;
    if (format === 'csv') save(`${title}.csv`, 'text/csv', csvOf(snapshot.vars, instants));
    else save(`${title}.json`, 'application/json', jsonOf(title, instants));
  }

  function content(): JSX.Element {
    if (tab === 'plan' && planOf) return <PlanView subject={planOf} />;
    if (!run || !snapshot || !live) {
      return (
        <Empty icon="play" title="Run the query to see its answers">
          <p>
            <kbd>{SUBMIT_KEYS}</kbd> runs it, and <kbd>Ctrl+Space</kbd> completes a name.
          </p>
        </Empty>
      );
    }
    if (live.state === 'failed' && snapshot.rowCount === 0) {
      return (
        <Empty icon="error" title="The query cannot run">
          <p role="alert">{messageOf(live.error)}</p>
        </Empty>
      );
    }
    if (tab === 'chart' || tab === 'map')
      return <Picture key={`${tab} ${snapshot.history}`} kind={tab} snapshot={snapshot} onWhy={onWhy} />;
    if (lines.count === 0) {
      const canGoBack = onRestart && run.order.start !== 'all' && snapshot.state === 'live';
      return (
        <Waiting
          snapshot={snapshot}
          onWhyNot={onWhy && (() => onWhy())}
          onLog={() => setExtent('log')}
          onFromStart={canGoBack ? () => onRestart('all') : undefined}
        />
      );
    }
    return (
      <AnswerTable
        key={`${extent} ${snapshot.history}`}
        vars={snapshot.vars}
        numbers={snapshot.roles.numbers}
        lines={lines}
        isLog={extent === 'log'}
        isPaused={isPaused}
        onReading={pause}
        onWhy={onWhy}
      />
    );
  }

  function choose(id: Tab): void {
    setShowsPlan(id === 'plan');
    if (id !== 'plan') preferredTab.value = id;
  }

  function resume(): void {
    setPauses({});
    question.value = undefined;
  }

  const showsAnswers = run && live && snapshot && tab !== 'plan';
  return (
    <section class="pane answers" aria-label="Answers">
      <div class="toolbar">
        {!planOf && run && (
          <a class="answers-of" href={run.order.page}>
            {run.order.title}
          </a>
        )}
        <Tabs label="Show" panel={panel} choices={tabs} value={tab} onChange={choose} />
        <span class="spacer" />
        {showsAnswers && (
          <>
            {tab === 'table' && isTimed && (
              <Switch label="Instants" choices={EXTENTS} value={extent} onChange={setExtent} />
            )}
            {isTimed && isGoing(live) && (
              <Button
                kind="quiet"
                icon={saysPaused ? 'play' : 'pause'}
                onClick={() => (saysPaused ? resume() : pause('button', true))}
              >
                <span class="spare">{saysPaused ? 'Resume' : 'Pause'}</span>
              </Button>
            )}
            {(['csv', 'json'] as const).map((format) => (
              <Button
                key={format}
                kind="quiet"
                icon="download"
                label={`Download as ${format.toUpperCase()}`}
                disabled={snapshot.rowCount === 0}
                onClick={() => download(format)}
              >
                {format.toUpperCase()}
              </Button>
            ))}
          </>
        )}
      </div>
      {showsAnswers && (
        <div class="answer-notices">
          {live.state === 'failed' && snapshot.rowCount > 0 && <Failure error={live.error} />}
          {live.notes.length > 0 && (
            <Notice tone="warn" onDismiss={() => run.forgetNotes()}>
              {live.notes.map(sentence).join('\n')}
            </Notice>
          )}
          {live.change && snapshot.change && (
            <ChangeNotice change={snapshot.change} onDismiss={() => run.forgetChange()} />
          )}
        </div>
      )}
      <div class="pane" role="tabpanel" id={panel} aria-label={TABS.find(({ id }) => id === tab)?.label}>
        {content()}
      </div>
      {showsAnswers && (
        <StatusLine
          live={live}
          shown={snapshot}
          isPaused={saysPaused}
          lineCount={tab === 'table' ? lines.count : 0}
          isLatest={tab === 'table' && extent === 'latest'}
          onWhyNot={onWhy && (() => onWhy())}
        />
      )}
    </section>
  );
}
