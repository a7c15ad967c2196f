// The service's streams, queries and outputs as a graph. A query and the stream of its answers are one node.

import type { QueryStatus, StreamStatus } from '../../server/shapes.js';
import type { Link } from './layout.js';

export type OutputStatus = QueryStatus['outputs'][number];

export type FlowNode = { readonly id: string; readonly name: string } & (
  | { readonly kind: 'stream'; readonly stream: StreamStatus }
  | { readonly kind: 'query'; readonly query: QueryStatus; readonly stream?: StreamStatus }
  | { readonly kind: 'output'; readonly output: OutputStatus }
);

export interface Graph {
  readonly nodes: readonly FlowNode[];
  readonly edges: readonly Link[];
  /** By its id. A query is also found as `stream:NAME`. */
  readonly byId: ReadonlyMap<string, FlowNode>;
}

export function graphOf(streams: readonly StreamStatus[], queries: readonly QueryStatus[]): Graph {
  const nodes: FlowNode[] = [];
  const byId = new Map<string, FlowNode>();
  const add = (node: FlowNode): unknown => byId.has(node.id) || (nodes.push(node) && byId.set(node.id, node));
  const registered = new Set(queries.map(({ name }) => name));
  const read = new Set(queries.flatMap((query) => query.streams));
  const answersOf = new Map<string, StreamStatus>();
  for (const stream of streams) {
    const { name, query, accepted } = stream;
    if (query !== undefined && registered.has(query)) answersOf.set(query, stream);
    // A built-in stream that is not in use would stand alone in every project.
    else if (query === undefined || read.has(name) || accepted > 0)
      add({ kind: 'stream', id: `stream:${name}`, name, stream });
  }
  for (const query of queries) {
    const { name, alias } = query;
    const node: FlowNode = { kind: 'query', id: `query:${name}`, name, query, stream: answersOf.get(name) };
    add(node);
    for (const other of [node.stream?.name, name, alias]) {
      if (other !== undefined && !byId.has(`stream:${other}`)) byId.set(`stream:${other}`, node);
    }
  }
  const edges: Link[] = [];
  for (const { name, streams: inputs, outputs } of queries) {
    const id = `query:${name}`;
    for (const input of new Set(inputs)) {
      const from = byId.get(`stream:${input}`)?.id;
      if (from !== undefined && from !== id) edges.push({ from, to: id });
    }
    for (const output of outputs) {
      add({ kind: 'output', id: `output:${output.name}`, name: output.name, output });
      edges.push({ from: id, to: `output:${output.name}` });
    }
  }
  return { nodes, edges, byId };
}

/** The node, with all that feeds it and all that it feeds. */
export function lineageOf(edges: readonly Link[], id: string): Set<string> {
  const [above, below] = [new Set([id]), new Set([id])];
  for (const reached of above) for (const { from, to } of edges) if (to === reached) above.add(from);
  for (const reached of below) for (const { from, to } of edges) if (from === reached) below.add(to);
  return new Set([...above, ...below]);
}

/** The rows that it has taken in, if it is a stream, or else given out. */
export function countOf(node: FlowNode): number {
  if (node.kind === 'stream') return node.stream.read;
  return node.kind === 'query' ? node.query.answers : node.output.sent;
}

/** The event time that it has come to. */
export function reachOf(node: FlowNode): string | null {
  if (node.kind === 'stream') return node.stream.watermark;
  return node.kind === 'query' ? node.query.progress : node.output.position;
}
