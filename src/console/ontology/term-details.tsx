// What the project says of one class or property.

import type { JSX } from 'preact';
import { goTo } from '../shell/place.js';
import { streams } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { formatCount } from '../ui/format.js';
import { Iri } from '../ui/term.js';
import { Chip, Fact, Section } from '../ui/parts.js';
import { AxiomList } from './axiom-list.js';
import { mayHaveData, nameOf, type Entry, type Group, type Sort } from './hierarchy.js';

const MOST_RELATIVES = 12;

function Relatives({ title, entries }: { readonly title: string; readonly entries: Entry[] }): JSX.Element | null {
  if (entries.length === 0) return null;
  return (
    <Fact title={title}>
      {entries.slice(0, MOST_RELATIVES).map((entry) => (
        <Chip to={{ view: 'ontology', item: entry.iri }}>{nameOf(entry)}</Chip>
      ))}
      {entries.length > MOST_RELATIVES && (
        <span class="muted">and {formatCount(entries.length - MOST_RELATIVES)} more</span>
      )}
    </Fact>
  );
}

function Source({ name }: { readonly name: string }): JSX.Element {
  if (!streams.value.some((stream) => stream.name === name)) return <span class="chip">table {name}</span>;
  return <Chip to={{ view: 'flow', item: `stream:${name}` }}>stream {name}</Chip>;
}

interface DetailsProps {
  readonly sort: Sort;
  readonly entry: Entry;
  readonly group: Group;
}

export function TermDetails({ sort, entry, group }: DetailsProps): JSX.Element {
  const { iri, comment, sources, possibleSources, inData } = entry;
  const firsts = (groups: readonly Group[]): Entry[] => groups.map(({ members }) => members[0]);
  return (
    <>
      <div class="toolbar one-line">
        <h2>{nameOf(entry)}</h2>
        <Iri iri={iri} />
        <span class="spacer" />
        <Button kind="quiet" icon="close" label="Back to the overview" onClick={() => goTo({ view: 'ontology' })} />
      </div>
      <div class="sheet scroll" key={iri}>
        {comment && <p>{comment}</p>}
        <dl class="facts">
          <Relatives title="Same as" entries={group.members.filter((member) => member !== entry)} />
          <Relatives title={sort === 'classes' ? 'Superclasses' : 'Superproperties'} entries={firsts(group.parents)} />
          <Relatives title={sort === 'classes' ? 'Subclasses' : 'Subproperties'} entries={firsts(group.children)} />
          {(sources.length > 0 || inData) && (
            <Fact title="Data from">
              {sources.map((name) => (
                <Source name={name} />
              ))}
              {inData && <span class="chip">static RDF</span>}
            </Fact>
          )}
          {possibleSources.length > 0 && (
            <Fact title="Perhaps from">
              {possibleSources.map((name) => (
                <Source name={name} />
              ))}
              <span class="muted">if a row names it</span>
            </Fact>
          )}
          {!mayHaveData(entry) && <Fact title="Data">None: no mapping, static triple or axiom gives it.</Fact>}
        </dl>
        <Section title="Axioms that mention it">
          <AxiomList of={{ about: iri }} entry={entry} />
        </Section>
      </div>
    </>
  );
}
