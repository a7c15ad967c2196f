// Plain SPARQL over some graphs, by Oxigraph, in a fresh store each time.

import { Store, parse } from 'oxigraph';
import type { Solution, Term, Triple } from './scenario.js';
import { type JsonTerm, fromJson } from './terms.js';

export type NamedGraphs = Iterable<readonly [name: Term, triples: readonly Triple[]]>;

function storeOf(quads: string): Store {
  // Unlike the faster `load`, `parse` keeps the labels of blank nodes, which must agree from one instant to the next.
  if (quads.includes('_:')) return new Store(parse(quads, { format: 'nq' }));
  const store = new Store();
  store.load(quads, { format: 'nq' });
  return store;
}

export function solve(query: string, defaultGraph: readonly Triple[], namedGraphs: NamedGraphs): Solution[] {
  const named = [...namedGraphs].flatMap(([name, triples]) => triples.map((triple) => [...triple, name]));
  const store = storeOf([...defaultGraph, ...named].map((quad) => `${quad.join(' ')} .\n`).join(''));
  const json = store.query(query, { results_format: 'json' }) as string;
  // The types leave out `free`. Without it, WebAssembly memory grows until the garbage collector happens to run.
  (store as Store & { free(): void }).free();
  const { results } = JSON.parse(json) as { results: { bindings: Record<string, JsonTerm>[] } };
  return results.bindings.map((binding) =>
    Object.fromEntries(Object.entries(binding).map(([name, term]) => [`?${name}`, fromJson(term)])),
  );
}
