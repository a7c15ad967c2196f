// All that the service tells of one stream, query or output.

import type { JSX } from 'preact';
import type { StreamStatus } from '../../server/shapes.js';
import { goTo } from '../shell/place.js';
import { Badge, Button, Dot } from '../ui/controls.js';
import { formatCount, formatTime, plural } from '../ui/format.js';
import { Failure, messageOf } from '../ui/states.js';
import { Chip, Fact, Section, Warnings, Where } from '../ui/parts.js';
import type { Gauge } from './gauges.js';
import { reachOf, type FlowNode, type Graph } from './graph.js';
import { kindOf } from './node-card.js';
import { formatRate, HISTORY, ratesOf } from './rates.js';

const MOST_NEIGHBOURS = 20;

const WORDS = {
  stream: { rate: 'rows read', reach: 'Watermark' },
  query: { rate: 'answers given', reach: 'Answered up to' },
  output: { rate: 'messages sent', reach: 'Published up to' },
} as const;

function RateChart({ gauge, what }: { readonly gauge: Gauge; readonly what: string }): JSX.Element {
  const rates = ratesOf(gauge.samples);
  const peak = Math.max(0, ...rates.map(({ rate }) => rate));
  const end = rates.at(-1)?.at ?? 0;
  const points = rates.map(({ at, rate }) => [100 - ((end - at) / HISTORY) * 100, 39 - (peak && rate / peak) * 36]);
  const line = points.map((point) => point.map((each) => each.toFixed(1)).join(' ')).join('L');
  return (
    <div class="rate-chart">
      <p>
        <strong class="numeric">{formatRate(gauge.rate)}</strong> <span class="muted">{what}</span>
      </p>
      <svg viewBox="0 0 100 40" preserveAspectRatio="none" aria-hidden="true">
        {line && <path class="area" d={`M${line}V40H${points[0][0]}z`} />}
        {line && <path d={`M${line}`} />}
      </svg>
      <p class="muted">
        <span>The last minute</span>
        <span>Peak {formatRate(peak)}</span>
      </p>
    </div>
  );
}

function RowCounts({ stream }: { readonly stream: StreamStatus }): JSX.Element {
  const { read, accepted, late, duplicates, rejected, unmapped, incomplete, ignored, lastRejected = [] } = stream;
  const faults: [string, number | undefined, string][] = [
    ['Late', late, 'came behind the watermark. The stream’s lateness sets how long it waits'],
    ['Duplicates', duplicates, 'had the key of an earlier row'],
    ['Rejected', rejected, 'could not be read'],
    ['Unmapped', unmapped || undefined, 'gave no triple'],
    ['Incomplete', incomplete || undefined, 'lost a triple to a term that is not valid'],
    ['Ignored', ignored, 'were updates or deletes'],
  ];
  return (
    <>
      <Section title="Rows">
        <dl class="facts">
          <Fact title="Read">{formatCount(read)}</Fact>
          <Fact title="Accepted">{formatCount(accepted)}</Fact>
          {faults.map(
            ([title, count, meaning]) =>
              count !== undefined && (
                <Fact title={title}>
                  <span>
                    {count > 0 ? <Badge tone="warn">{formatCount(count)}</Badge> : 0}{' '}
                    {count > 0 && <small class="muted">{meaning}</small>}
                  </span>
                </Fact>
              ),
          )}
        </dl>
      </Section>
      {lastRejected.length > 0 && (
        <Section title="Last rejected">
          {lastRejected.toReversed().map(({ message, file, line }) => (
            <p>
              {messageOf(message)} <Where file={file} line={line} />
            </p>
          ))}
        </Section>
      )}
    </>
  );
}

interface DetailsProps {
  readonly node: FlowNode;
  readonly gauge: Gauge;
  readonly graph: Graph;
  readonly onClose: () => void;
}

export function NodeDetails({ node, gauge, graph: { edges, byId }, onClose }: DetailsProps): JSX.Element {
  const chips = (title: string, ids: readonly string[]): JSX.Element | false =>
    ids.length > 0 && (
      <Fact title={title}>
        {ids.slice(0, MOST_NEIGHBOURS).map((id) => {
          const name = id.slice(id.indexOf(':') + 1);
          return byId.has(id) ? <Chip to={{ view: 'flow', item: id }}>{name}</Chip> : <span>{name}</span>;
        })}
        {ids.length > MOST_NEIGHBOURS && <span class="muted">and {ids.length - MOST_NEIGHBOURS} more</span>}
      </Fact>
    );
  const query = node.kind === 'query' ? node.query : undefined;
  const [words, reach] = [WORDS[node.kind], reachOf(node)];
  return (
    <aside class="flow-details" aria-label={`Details of ${node.name}`}>
      <div class="toolbar one-line">
        <h2>{node.name}</h2>
        <Badge>{kindOf(node)}</Badge>
        <span class="spacer" />
        <Button kind="quiet" icon="close" label="Close the details" onClick={onClose} />
      </div>
      <div class="sheet scroll" key={node.id}>
        <p class="flow-health">
          <Dot tone={gauge.tone} />
          <span class="spacer">{gauge.text}</span>
          {query && (
            <Button icon="code" onClick={() => goTo({ view: 'queries', item: node.name })}>
              Open the query
            </Button>
          )}
        </p>
        {gauge.error !== undefined && <Failure error={gauge.error} />}
        {gauge.heldBy.length > 0 && (
          <p class="muted">
            An instant is answered once the watermarks of all the query’s streams have passed it. Set <code>idle</code>{' '}
            on a stream that may be silent, or send it a watermark.
          </p>
        )}
        <RateChart gauge={gauge} what={words.rate} />
        <dl class="facts">
          <Fact title={words.reach}>{reach ? formatTime(reach) : <span class="muted">nothing yet</span>}</Fact>
          {gauge.lag && (
            <Fact title="Lag">
              {gauge.lag} {node.kind === 'stream' ? 'your clock' : 'its most advanced input'}
            </Fact>
          )}
          {node.kind === 'stream' && node.stream.idle && <Fact title="Idle">The clock moves its watermark</Fact>}
          {chips('Waits for', query?.waitingFor.map((name) => `stream:${name}`) ?? [])}
          {chips(
            'Reads',
            edges.flatMap(({ from, to }) => (to === node.id ? from : [])),
          )}
          {chips(
            'Feeds',
            edges.flatMap(({ from, to }) => (from === node.id ? to : [])),
          )}
          {query && (
            <>
              <Fact title="Answers">
                {formatCount(query.answers)}
                {query.instants > 0 && `, at ${plural(query.instants, 'instant')}`}
              </Fact>
              <Fact title="Subscribers">{formatCount(query.subscribers)}</Fact>
            </>
          )}
          {node.kind === 'output' && (
            <>
              <Fact title="To">{node.output.to}</Fact>
              <Fact title="Sent">{formatCount(node.output.sent)}</Fact>
              <Fact title="Retries">{formatCount(node.output.retries)}</Fact>
              {node.output.lastError && !gauge.error && <Fact title="Last error">{node.output.lastError}</Fact>}
            </>
          )}
        </dl>
        {node.kind === 'stream' && <RowCounts stream={node.stream} />}
        {query && <Warnings list={query.warnings} />}
      </div>
    </aside>
  );
}
