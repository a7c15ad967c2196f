// The tree of classes or of properties, with its search.

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { goTo } from '../shell/place.js';
import { prefixes } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { formatCount, plural } from '../ui/format.js';
import { Empty } from '../ui/states.js';
import { prefixedName } from '../ui/terms.js';
import { Search } from '../ui/parts.js';
import { hasData, mayHaveData, search, type Group, type Hierarchy, type Sort } from './hierarchy.js';
import { revealing, rowsOf, toggled, withAncestors, type Openings } from './outline.js';
import { TermTree } from './term-tree.js';

/** A hierarchy of up to this many starts out open. */
const FEW = 150;
const NONE: Openings = new Map();
const WORDS = { classes: ['class', 'Classes'], properties: ['property', 'Properties'] } as const;

interface BrowserProps {
  readonly sort: Sort;
  readonly hierarchy: Hierarchy;
  /** An IRI. */
  readonly selected: string | undefined;
}

export function TermBrowser({ sort, hierarchy, selected }: BrowserProps): JSX.Element {
  const [text, setText] = useState('');
  const [onlyWithData, setOnlyWithData] = useState(false);
  const [browsing, setBrowsing] = useState(NONE);
  // A search has openings of its own, so that the tree is as it was afterwards.
  const [searching, setSearching] = useState(NONE);
  const tree = useRef<HTMLDivElement>(null);
  const wanted = text.trim();
  const group = selected === undefined ? undefined : hierarchy.groupOf.get(selected);

  const { matches, found, only, fed, perhaps } = useMemo(() => {
    const all = hierarchy.groups.flatMap(({ members }) => members);
    const entries = onlyWithData ? all.filter(mayHaveData) : all;
    const matches = wanted ? search(entries, wanted, (iri) => prefixedName(iri, prefixes.value)) : entries;
    const found =
      wanted || onlyWithData ? new Set(matches.map(({ iri }) => hierarchy.groupOf.get(iri) as Group)) : undefined;
    const fed = all.filter(hasData).length;
    return { matches, found, only: found && withAncestors(found), fed, perhaps: all.filter(mayHaveData).length - fed };
  }, [hierarchy, wanted, onlyWithData]);
  const [openings, setOpenings] = wanted ? [searching, setSearching] : [browsing, setBrowsing];
  const unfolded = wanted !== '' || (only?.size ?? hierarchy.groups.length) <= FEW;
  const rows = useMemo(() => rowsOf(hierarchy, { openings, unfolded, only }), [hierarchy, openings, unfolded, only]);

  useLayoutEffect(() => {
    if (group && !wanted && !rows.some((row) => row.group === group)) setBrowsing(revealing(browsing, group));
  }, [group, wanted === '', onlyWithData]);

  function onSearchKey(event: KeyboardEvent): void {
    if (event.key === 'Enter' && wanted && matches.length > 0) goTo({ view: 'ontology', item: matches[0].iri });
    if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    tree.current?.focus();
  }

  const [one, label] = WORDS[sort];
  const total = plural(hierarchy.groupOf.size, one, sort);
  return (
    <>
      <div class="term-search">
        <Search
          label={`Find a ${one}`}
          value={text}
          onKeyDown={onSearchKey}
          onChange={(next) => {
            setText(next);
            setSearching(NONE);
          }}
        />
        <Button
          icon="data"
          label={`Only ${sort} with data`}
          aria-pressed={onlyWithData}
          onClick={() => setOnlyWithData(!onlyWithData)}
        />
      </div>
      {rows.length > 0 ? (
        <TermTree
          label={label}
          rows={rows}
          selected={group}
          found={wanted ? found : undefined}
          element={tree}
          onSelect={({ id }) => goTo({ view: 'ontology', item: id })}
          onToggle={(row) => setOpenings(toggled(openings, row))}
        />
      ) : (
        <Empty icon={found ? 'search' : 'tree'} title={found ? `No ${one} fits` : `No ${sort}`}>
          {!found && <p>They come from the project’s ontologies, mappings and data.</p>}
        </Empty>
      )}
      <p class="term-count muted">
        <span role="status">{found ? `${formatCount(matches.length)} of ${total}` : total}</span>
        <span class="spacer" />
        <span title="A mapping or static triple gives them, or something that they follow from.">
          <span class="data-mark sure" />
          {formatCount(fed)} with data
        </span>
        {perhaps > 0 && (
          <span title="They have data if a row names them.">
            <span class="data-mark" />
            {formatCount(perhaps)} perhaps
          </span>
        )}
      </p>
    </>
  );
}
