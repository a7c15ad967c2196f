// The graph as of the shell's latest poll, with each node's recent counts. It makes no request of its own.

import { computed, effect, signal } from '@preact/signals';
import { connection, queries, streams } from '../shell/server.js';
import type { Reading } from './gauges.js';
import { countOf, graphOf, reachOf } from './graph.js';
import { sampled } from './rates.js';

export const graph = computed(() => graphOf(streams.value, queries.value));

/** By node. They are kept under every view, so that the diagram has its rates when it opens. */
export const readings = signal<ReadonlyMap<string, Reading>>(new Map());

effect(() => {
  const [at, before] = [performance.now(), readings.peek()];
  const nodes = connection.value === 'connected' ? graph.value.nodes : [];
  readings.value = new Map(
    nodes.map((node) => {
      const [old, reach] = [before.get(node.id), reachOf(node)];
      const samples = sampled(old?.samples ?? [], { at, count: countOf(node) });
      return [node.id, { samples, reach, since: old?.reach === reach ? old.since : at }];
    }),
  );
});
