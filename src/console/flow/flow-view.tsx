// Streams, queries and outputs as a diagram, with how each is doing.

import './flow.css';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { goTo, place } from '../shell/place.js';
import { connection } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { formatCount, plural } from '../ui/format.js';
import { Empty, Loading } from '../ui/states.js';
import { Diagram } from './diagram.js';
import { gaugesOf } from './gauges.js';
import { lineageOf, type FlowNode } from './graph.js';
import { NodeDetails } from './node-details.js';
import { graph, readings } from './readings.js';
import { Search } from '../ui/parts.js';

const KINDS = [
  ['stream', 'streams'],
  ['query', 'queries'],
  ['output', 'outputs'],
] as const;

export function FlowView(): JSX.Element {
  const [text, setText] = useState('');
  const view = useRef<HTMLDivElement>(null);
  const { nodes, edges, byId } = graph.value;
  if (nodes.length === 0) {
    if (connection.value !== 'connected') return <Loading what="Asking the server" />;
    return (
      <Empty icon="flow" title="No streams or queries">
        <p>Streams are declared in the project’s file. They show here with the queries that read them.</p>
      </Empty>
    );
  }
  const gauges = gaugesOf(graph.value, readings.value, Date.now());
  const selected = byId.get(place.value.item ?? '');
  const gauge = selected && gauges.get(selected.id);
  const wanted = text.trim().toLowerCase();
  const found = nodes.filter(({ name }) => name.toLowerCase().includes(wanted));
  const lit = wanted ? new Set(found.map(({ id }) => id)) : selected && lineageOf(edges, selected.id);
  const troubled = ['bad', 'warn'].flatMap((tone) => nodes.filter(({ id }) => gauges.get(id)?.tone === tone));
  const counts = KINDS.map(([one, many]) => plural(nodes.filter(({ kind }) => kind === one).length, one, many));

  function select(id: string | undefined): void {
    if (id !== selected?.id) goTo({ view: 'flow', item: id }, true);
  }

  function selectNext(among: readonly FlowNode[]): void {
    if (among.length > 0) select(among[(among.findIndex(({ id }) => id === selected?.id) + 1) % among.length].id);
  }

  function close(): void {
    view.current?.querySelector<SVGElement>('.flow-node[aria-pressed="true"]')?.focus();
    select(undefined);
  }

  return (
    <div class="flow pane" ref={view} onKeyDown={({ key }) => key === 'Escape' && selected && close()}>
      <div class="toolbar">
        <h2>Flow</h2>
        <span class="muted">{counts.filter((count) => !count.startsWith('0')).join(' · ')}</span>
        <span class="spacer" />
        {troubled.length > 0 && (
          <Button icon="warning" title="Go to the next of them" onClick={() => selectNext(troubled)}>
            {formatCount(troubled.length)} to look at
          </Button>
        )}
        <Search
          label="Find by name"
          value={text}
          onChange={setText}
          onKeyDown={({ key }) => key === 'Enter' && selectNext(found)}
        />
      </div>
      <div class={`flow-body ${connection.value === 'lost' ? 'stale' : ''}`}>
        <Diagram graph={graph.value} gauges={gauges} selected={selected?.id} lit={lit} onSelect={select} />
        {selected && gauge && <NodeDetails node={selected} gauge={gauge} graph={graph.value} onClose={close} />}
      </div>
    </div>
  );
}
