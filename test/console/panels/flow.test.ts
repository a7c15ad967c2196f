import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { gaugesOf, type Reading } from '../../../src/console/flow/gauges.js';
import { graphOf, lineageOf, reachOf } from '../../../src/console/flow/graph.js';
import { layOut, neighbourOf } from '../../../src/console/flow/layout.js';
import { formatLag, formatRate, rateOf, sampled, type Sample } from '../../../src/console/flow/rates.js';
import type { QueryStatus, StreamStatus } from '../../../src/server/shapes.js';

const MEASURES = { width: 100, height: 30, across: 40, down: 10 };
const at = (second: number) => new Date(second * 1000).toISOString();

function stream(name: string, rest: Partial<StreamStatus> = {}): StreamStatus {
  const counts = { read: 0, accepted: 0, late: 0, duplicates: 0, rejected: 0, unmapped: 0, incomplete: 0 };
  return { name, source: rest.query ? 'query' : 'push', watermark: null, idle: false, ready: true, ...counts, ...rest };
}

function query(name: string, streams: string[], rest: Partial<QueryStatus> = {}): QueryStatus {
  const lists = { vars: [], readBy: [], waitingFor: [], outputs: [], warnings: [] };
  return { name, streams, progress: null, instants: 0, answers: 0, subscribers: 0, ...lists, ...rest };
}

describe('the graph', () => {
  it('joins a query with the stream of its answers, and leaves out a built-in stream that is not in use', () => {
    const outputs = [{ name: 'hook', to: 'http://localhost/', position: null, sent: 0, retries: 0 }];
    const { nodes, edges } = graphOf(
      [stream('s'), stream('unread'), stream('a', { query: 'a' }), stream('violations', { query: 'violations' })],
      [query('b', ['a', 's'], { outputs }), query('a', ['s']), query('c', ['s'])],
    );
    expect(nodes.map(({ id }) => id).join(' ')).toBe('stream:s stream:unread query:b query:a query:c output:hook');
    expect(edges).toHaveLength(5);
    expect(lineageOf(edges, 'query:a')).toEqual(new Set(['stream:s', 'query:a', 'query:b', 'output:hook']));
  });

  it('gives no lag to a recording, to a sped-up stream, or to a query between two instants', () => {
    const now = Date.parse(at(3 * 86_400));
    const graph = graphOf(
      [stream('old', { watermark: at(7000) }), stream('fast', { watermark: at(3 * 86_400 + 55) })],
      ['between', 'catching'].map((name) => query(name, ['old'], { waitingFor: ['old'], progress: at(0) })),
    );
    const readings = new Map<string, Reading>();
    for (const node of graph.nodes) {
      const since = node.name === 'catching' ? 1000 : 0;
      readings.set(node.id, { samples: [{ at: 1000, count: 0 }], reach: reachOf(node), since });
    }
    const lags = Array.from(gaugesOf(graph, readings, now).values(), ({ lag }) => lag);
    expect(lags).toEqual([undefined, undefined, undefined, '117 min behind']);
  });

  it('tells a query that a silent stream holds up from one that waits for its next instant', () => {
    const graph = graphOf(
      [stream('busy', { watermark: at(58), late: 1200 }), stream('silent', { watermark: at(10) })],
      [
        query('both', ['busy', 'silent'], { waitingFor: ['silent'], progress: at(10) }),
        query('hourly', ['busy', 'silent'], { waitingFor: ['busy', 'silent'] }),
        query('one', ['busy'], { waitingFor: ['busy'], progress: at(57.5) }),
        query('broken', ['busy'], { error: 'too many rows' }),
      ],
    );
    const readings = new Map<string, Reading>();
    for (const node of graph.nodes) {
      readings.set(node.id, {
        samples: [{ at: 20_000, count: 0 }],
        reach: reachOf(node),
        since: node.name === 'busy' ? 20_000 : 0,
      });
    }
    expect(Array.from(gaugesOf(graph, readings, 60_000).values(), ({ tone, text, lag }) => [tone, text, lag])).toEqual([
      ['warn', '1.2K late', '2.0 s behind'],
      ['plain', 'No rows yet', '50 s behind'],
      ['warn', 'Held up by silent', '48 s behind'],
      ['plain', 'Waits for busy, silent', undefined],
      ['plain', 'Waits for busy', undefined],
      ['bad', 'Stopped', undefined],
    ]);
  });
});

describe('the layout', () => {
  const anyGraph = fc
    .array(fc.uniqueArray(fc.nat(30), { maxLength: 3 }), { minLength: 1, maxLength: 60, size: 'max' })
    .map((inputs) => ({
      ids: inputs.map((_, node) => `n${node}`).reverse(),
      links: inputs.flatMap((sources, node) =>
        sources.filter((from) => from < node).map((from) => ({ from: `n${from}`, to: `n${node}` })),
      ),
    }));

  it('keeps nodes apart, runs each link rightwards past no node, and lets the arrow keys reach every node', () => {
    fc.assert(
      fc.property(anyGraph, ({ ids, links }) => {
        const layout = layOut(ids, links, MEASURES);
        const { places, routes, width, height } = layout;
        const corners = [...places.values()];
        const nodesAt = (x: number, y: number) => corners.filter((c) => c.x === x && y >= c.y && y <= c.y + 30).length;
        expect(corners.filter(({ x, y }) => nodesAt(x, y) > 1 || y < 0 || y + 30 > height || x + 100 > width)).toEqual(
          [],
        );
        for (const [index, route] of routes.entries()) {
          const [from, to] = [places.get(links[index].from)!, places.get(links[index].to)!];
          expect([route[0], route.at(-1)]).toEqual([
            { x: from.x + 100, y: from.y + 15 },
            { x: to.x, y: to.y + 15 },
          ]);
          expect(route.slice(1).every(({ x }, before) => x - route[before].x === (before % 2 ? 100 : 40))).toBe(true);
          expect(route.slice(1, -1).some(({ x, y }) => nodesAt(x, y) > 0)).toBe(false);
        }
        const reached = new Set([ids[0]]);
        for (const id of reached) {
          for (const [x, y] of [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1],
          ])
            reached.add(neighbourOf(layout, id, { x, y }) ?? id);
        }
        expect(reached).toEqual(new Set(ids));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('uncrosses links', () => {
    const { places } = layOut(
      ['a', 'b', 'x', 'y'],
      [
        { from: 'a', to: 'y' },
        { from: 'b', to: 'x' },
      ],
      MEASURES,
    );
    expect([places.get('y')?.y, places.get('x')?.y]).toEqual([places.get('a')?.y, places.get('b')?.y]);
  });

  it('spreads a hundred readers of one stream over several layers', () => {
    const readers = Array.from({ length: 100 }, (_, index) => `q${index}`);
    const { width, height } = layOut(
      ['s', ...readers],
      readers.map((to) => ({ from: 's', to })),
      MEASURES,
    );
    expect(height / width).toBeLessThan(2);
  });

  it('copes with no nodes, and with a cycle', () => {
    expect(layOut([], [], MEASURES)).toMatchObject({ width: 0, height: 0 });
    expect(
      layOut(
        ['a', 'b'],
        [
          { from: 'a', to: 'b' },
          { from: 'b', to: 'a' },
        ],
        MEASURES,
      ).places.size,
    ).toBe(2);
  });
});

describe('a rate', () => {
  const rateAfter = (polls: number[][]) =>
    rateOf(polls.reduce<readonly Sample[]>((all, [second, count]) => sampled(all, { at: second * 1000, count }), []));

  it.each([
    ['one poll', [[0, 500]], undefined],
    [
      'uneven polls',
      [
        [0, 500],
        [1, 510],
        [4, 540],
      ],
      10,
    ],
    [
      'a burst that is over',
      [
        [0, 0],
        [1, 900],
        [6, 900],
        [12, 900],
      ],
      0,
    ],
    [
      'a counter that begins again',
      [
        [0, 500],
        [1, 510],
        [2, 3],
        [3, 8],
      ],
      5,
    ],
    [
      'a page that was hidden',
      [
        [0, 0],
        [1, 10],
        [600, 9000],
      ],
      undefined,
    ],
    [
      'two polls at once',
      [
        [0, 0],
        [0, 1],
      ],
      undefined,
    ],
  ])('after %s', (_, polls, rate) => expect(rateAfter(polls)).toBe(rate));

  it('is written briefly, as a lag is', () => {
    expect([undefined, 0, 0.14, 7.25, 12_345].map(formatRate)).toEqual(['–', '0/s', '0.1/s', '7.3/s', '12K/s']);
    expect([240, 90_000, 600_000].map(formatLag)).toEqual(['0.2 s behind', '90 s behind', '10 min behind']);
  });
});
