// One node of the diagram.

import type { JSX } from 'preact';
import { plural } from '../ui/format.js';
import type { Gauge } from './gauges.js';
import { reachOf, type FlowNode } from './graph.js';
import type { Measures } from './layout.js';
import { formatRate } from './rates.js';

export const ROOMY: Measures = { width: 176, height: 88, across: 48, down: 18 };
export const DENSE: Measures = { width: 168, height: 28, across: 64, down: 6 };

const PADDING = 12;

const rulers = new Map<string, CanvasRenderingContext2D | null>();

/** SVG does not cut text off by itself. `font` is its weight and size. */
function fitted(text: string, font: string, room: number): string {
  if (!rulers.has(font)) {
    const ruler = document.createElement('canvas').getContext('2d');
    if (ruler) ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
    rulers.set(font, ruler);
  }
  const fits = (part: string): boolean => (rulers.get(font)?.measureText(part).width ?? 0) <= room;
  if (fits(text)) return text;
  const letters = Array.from(text).slice(0, room / 3);
  while (letters.length > 1 && !fits(`${letters.join('')}…`)) letters.pop();
  return `${letters.join('')}…`;
}

export function kindOf(node: FlowNode): string {
  if (node.kind === 'stream')
    return node.stream.source === 'query' ? 'Built-in stream' : `Stream · ${node.stream.source}`;
  if (node.kind === 'output') return `Output · ${/^\w+/.exec(node.output.to)?.[0] ?? ''}`;
  return 'Query';
}

export function describe(node: FlowNode, { rate, lag, text }: Gauge): string {
  const readers = node.kind === 'query' && node.query.subscribers > 0 && plural(node.query.subscribers, 'subscriber');
  return [`${node.kind} ${node.name}`, text, rate !== undefined && formatRate(rate), lag, readers]
    .filter(Boolean)
    .join(', ');
}

interface CardProps {
  readonly node: FlowNode;
  readonly gauge: Gauge;
  readonly measures: Measures;
}

export function NodeCard({ node, gauge, measures: { width, height } }: CardProps): JSX.Element {
  const isRoomy = height === ROOMY.height;
  const [right, room] = [width - PADDING, width - 2 * PADDING];
  const [first, nameLine] = isRoomy ? [15, 34] : [height / 2, height / 2];
  const [, day = '', clock = '–'] = /(.+)T([\d:]+)/.exec(reachOf(node) ?? '') ?? [];
  return (
    <>
      <title>{describe(node, gauge)}</title>
      <rect class="flow-box" width={width} height={height} rx={isRoomy ? 8 : 6} />
      <circle cx={PADDING + 3.5} cy={nameLine} r={3.5} />
      <text class="flow-name" x={PADDING + 13} y={nameLine}>
        {fitted(node.name, '600 13px', room - (isRoomy ? 13 : 52))}
      </text>
      <text class={gauge.rate ? 'flow-rate' : ''} x={right} y={first} text-anchor="end">
        {formatRate(gauge.rate)}
      </text>
      {isRoomy && (
        <>
          <text x={PADDING} y={first}>
            {kindOf(node)}
          </text>
          <text x={PADDING} y={55}>
            {gauge.lag || new Date().toISOString().startsWith(day) ? clock : `${day} ${clock}`}
          </text>
          <text x={right} y={55} text-anchor="end">
            {gauge.lag}
          </text>
          <text class="flow-state" x={PADDING} y={73}>
            {fitted(gauge.text, '12px', room)}
          </text>
        </>
      )}
    </>
  );
}
