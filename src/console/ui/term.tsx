// A term on the page, under the project's prefixes. Its tooltip has it in full.

import './ui.css';
import type { JSX } from 'preact';
import { prefixes } from '../shell/server.js';
import { clipped } from './format.js';
import { fullText, prefixedName, shortText, type Term } from './terms.js';

/** No cell is wide enough for more, and laying out a long geometry is slow. */
const MOST_CHARACTERS = 500;

export function Iri({ iri }: { readonly iri: string }): JSX.Element {
  const name = prefixedName(iri, prefixes.value);
  // What tells IRIs apart is at their end, so that is what stays in a narrow place.
  const cut = name.startsWith('<') ? name.search(/[^/#]*[/#]?>$/) : name.indexOf(':') + 1;
  return (
    <span class="term iri" title={iri}>
      <span class="namespace">{name.slice(0, cut)}</span>
      <span>{clipped(name.slice(cut), MOST_CHARACTERS)}</span>
    </span>
  );
}

export function TermView({ term }: { readonly term: Term | undefined }): JSX.Element | null {
  if (!term) return null;
  if (term.type === 'uri') return <Iri iri={term.value} />;
  return (
    <span class="term" title={clipped(fullText(term, prefixes.value), MOST_CHARACTERS)}>
      {clipped(shortText(term, prefixes.value), MOST_CHARACTERS)}
      {term['xml:lang'] && <span class="namespace">@{term['xml:lang']}</span>}
    </span>
  );
}
