// The graph as SVG. It is one stop for the Tab key, and the arrow keys move within it.

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Button } from '../ui/controls.js';
import { useSize } from '../ui/use-size.js';
import type { Gauge } from './gauges.js';
import type { FlowNode, Graph } from './graph.js';
import { layOut, neighbourOf, type Layout, type Link, type Measures, type Point } from './layout.js';
import { DENSE, describe, NodeCard, ROOMY } from './node-card.js';

const MARGIN = 24;
/** With more nodes than this, each has one line. */
const MOST_ROOMY = 30;
/** Smaller text could not be read, so the diagram scrolls instead. */
const LEAST_FITTED = 0.8;
const ZOOM = { least: 0.25, most: 2, step: 1.25 };
const ARROW = 6;
const USUAL_WIDTH = 860;
const MOST_SPREAD = 140;

const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** It bends between layers, runs straight through a lane, and ends in an arrowhead. */
function pathOf(route: readonly Point[]): { line: string; head: string } {
  const end = route[route.length - 1];
  const steps = route.map(({ x, y }, at) => {
    if (at % 2 === 0) return `${at === 0 ? 'M' : 'L'}${x} ${y}`;
    const [from, to] = [route[at - 1], at === route.length - 1 ? x - ARROW : x];
    const middle = (from.x + to) / 2;
    return `C${middle} ${from.y} ${middle} ${y} ${to} ${y}`;
  });
  return { line: steps.join(''), head: `M${end.x - 1} ${end.y}l${-ARROW} -3.5v7z` };
}

/** A diagram with few layers has room for gentler curves between them. */
function spreadOut(ids: readonly string[], links: readonly Link[], measures: Measures): Layout {
  const tight = layOut(ids, links, measures);
  const gaps = (tight.width - measures.width) / (measures.width + measures.across);
  const more = Math.min(MOST_SPREAD, Math.floor((USUAL_WIDTH - tight.width) / gaps));
  return more > 0 ? layOut(ids, links, { ...measures, across: measures.across + more }) : tight;
}

interface DiagramProps {
  readonly graph: Graph;
  readonly gauges: ReadonlyMap<string, Gauge>;
  readonly selected: string | undefined;
  /** If present, the other nodes are dimmed. */
  readonly lit: ReadonlySet<string> | undefined;
  readonly onSelect: (id: string | undefined) => void;
}

export function Diagram({ graph: { nodes, edges, byId }, gauges, selected, lit, onSelect }: DiagramProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const [zoom, setZoom] = useState<number>();
  const [focused, setFocused] = useState<string>();
  const measures = nodes.length > MOST_ROOMY ? DENSE : ROOMY;
  const ids = nodes.map(({ id }) => id);
  const shape = JSON.stringify([ids, edges.map(({ from, to }) => [from, to])]);
  const layout = useMemo(() => spreadOut(ids, edges, measures), [shape]);
  const [width, height] = [layout.width + 2 * MARGIN, layout.height + 2 * MARGIN];
  const whole = Math.min(1, (room.width - 2) / width, (room.height - 2) / height);
  const scale = zoom ?? Math.max(LEAST_FITTED, whole);
  const order = [...layout.places.keys()];
  const stop = [focused, selected].find((id) => id !== undefined && layout.places.has(id)) ?? order[0];

  const elementOf = (id: string): SVGElement | undefined =>
    frame.current?.querySelectorAll<SVGElement>('.flow-node')[order.indexOf(id)];
  useLayoutEffect(() => {
    elementOf(selected ?? stop)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [selected, room.width, scale]);

  function onKeyDown(event: KeyboardEvent, id: string): void {
    const direction = DIRECTIONS[event.key];
    if (direction) elementOf(neighbourOf(layout, id, direction) ?? id)?.focus();
    else if (event.key === 'Enter' || event.key === ' ') onSelect(id);
    else return;
    event.preventDefault();
  }

  function stateOf({ from, to }: Link): 'dim' | 'still' | 'flowing' | 'held' {
    if (lit && !(lit.has(from) && lit.has(to))) return 'dim';
    if (gauges.get(to)?.heldBy.includes(from)) return 'held';
    return gauges.get(from)?.rate ? 'flowing' : 'still';
  }

  // Links share lanes, so those that matter most are drawn last.
  const drawn = ['dim', 'still', 'flowing', 'held'].map((state) => {
    const paths = edges.flatMap((edge, at) => (stateOf(edge) === state ? pathOf(layout.routes[at]) : []));
    return (
      <g class={`flow-links ${state}`} aria-hidden="true">
        <path d={paths.map(({ line }) => line).join('')} />
        <path class="flow-heads" d={paths.map(({ head }) => head).join('')} />
      </g>
    );
  });

  const zoomBy = (factor: number): void => setZoom(Math.min(ZOOM.most, Math.max(ZOOM.least, scale * factor)));
  return (
    <div class="flow-diagram pane">
      <div
        class="flow-frame scroll"
        ref={frame}
        onClick={({ target }) => target instanceof Element && !target.closest('.flow-node') && onSelect(undefined)}
      >
        <svg
          role="group"
          aria-label="Streams and queries"
          viewBox={`${-MARGIN} ${-MARGIN} ${width} ${height}`}
          width={Math.floor(width * scale)}
          height={Math.floor(height * scale)}
        >
          {drawn}
          {Array.from(layout.places, ([id, { x, y }]) => {
            const [node, gauge] = [byId.get(id), gauges.get(id)] as [FlowNode, Gauge];
            return (
              <g
                key={id}
                class={`flow-node ${node.kind} tone-${gauge.tone} ${lit && !lit.has(id) ? 'dim' : ''}`}
                transform={`translate(${x} ${y})`}
                role="button"
                aria-label={`${node.kind} ${node.name}`}
                aria-description={describe(node, gauge)}
                aria-pressed={id === selected}
                tabindex={id === stop ? 0 : -1}
                onClick={() => onSelect(id)}
                onFocus={() => setFocused(id)}
                onKeyDown={(event) => onKeyDown(event, id)}
              >
                <NodeCard node={node} gauge={gauge} measures={measures} />
              </g>
            );
          })}
        </svg>
      </div>
      <div class="flow-foot muted">
        <span class="flow-key flowing">Rows are flowing</span>
        <span class="flow-key still">No rows in the last 10 s</span>
        <span class="flow-key held">Holds the query up</span>
        <span class="spacer" />
        <Button kind="quiet" icon="minus" label="Zoom out" onClick={() => zoomBy(1 / ZOOM.step)} />
        <Button
          kind="quiet"
          title="Show the whole diagram"
          onClick={() => setZoom(whole < LEAST_FITTED ? whole : undefined)}
        >
          Fit
        </Button>
        <Button kind="quiet" icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM.step)} />
      </div>
    </div>
  );
}
