// The ontology as a whole: its documents, and the axioms that reasoning does not use in full.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { OntologyReport, Remark } from '../../server/shapes.js';
import { requestJson } from '../shell/http.js';
import { vocabulary } from '../shell/server.js';
import { Badge } from '../ui/controls.js';
import { formatCount, plural } from '../ui/format.js';
import { Empty, Failure, Loading } from '../ui/states.js';
import { useLoaded } from '../ui/use-loaded.js';
import { Section, Summary, Warnings } from '../ui/parts.js';
import { AxiomItem, AxiomList } from './axiom-list.js';

const MOST_LACKING = 50;
/** A document of up to this many triples starts out open. */
const SMALL = 12;

function DocumentView({ entry, isOpen }: { entry: OntologyReport['documents'][number]; isOpen: boolean }): JSX.Element {
  const { name, triples } = entry;
  const [open, setOpen] = useState(isOpen);
  return (
    <details class="fold" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <Summary>
        <strong>{name}</strong>
        <span class="muted">{plural(triples, 'triple')}</span>
      </Summary>
      {open && <AxiomList of={{ document: name }} entry={entry} />}
    </details>
  );
}

function placeOf({ file, line, column }: Omit<Remark, 'message'>): string {
  return `${file}:${line}:${column}`;
}

function Report({ documents, partlyUsed, unused, warnings }: OntologyReport): JSX.Element {
  const lacking = [
    ...partlyUsed.map((each) => ({ ...each, status: 'partly used' as const })),
    ...unused.map((each) => ({ ...each, status: 'unused' as const })),
  ].sort((a, b) => b.queries.length - a.queries.length);
  // A file's warning about its unused axioms is at one of them, and says less than the list.
  const listed = new Set(lacking.map(placeOf));
  const others = warnings.filter((warning) => !listed.has(placeOf(warning)));
  if (documents.length === 0) {
    return (
      <Empty icon="tree" title="No axioms yet">
        <p>
          An axiom says what a term means, such as that every pump is a machine. Queries then answer as if the data said
          so.
        </p>
      </Empty>
    );
  }
  return (
    <div class="sheet scroll">
      <p class="muted">Choose a class or property to see what gives it data, and the axioms about it.</p>
      <Section title="Documents">
        <div>
          {documents.map((document) => (
            <DocumentView
              key={document.name}
              entry={document}
              isOpen={document.triples <= SMALL || (documents.length === 1 && lacking.length + others.length === 0)}
            />
          ))}
        </div>
      </Section>
      {lacking.length > 0 && (
        <Section title="Not used in full">
          <ul class="axiom-list">
            {lacking.slice(0, MOST_LACKING).map((each) => (
              <AxiomItem {...each} text={each.axiom} />
            ))}
          </ul>
          {lacking.length > MOST_LACKING && (
            <p class="muted">
              And {formatCount(lacking.length - MOST_LACKING)} more, which <code>ontide check --all</code> lists.
            </p>
          )}
        </Section>
      )}
      {others.length > 0 && (
        <Section title="Warnings">
          <Warnings list={others} />
        </Section>
      )}
    </div>
  );
}

export function Overview(): JSX.Element {
  const load = (signal: AbortSignal): Promise<OntologyReport> => requestJson('ontology', { signal });
  const { value, error } = useLoaded(load, [vocabulary.value]);
  const { partlyUsed = 0, unused = 0 } = value?.counts ?? {};
  return (
    <>
      <div class="toolbar one-line">
        <h2>Overview</h2>
        {value && <span class="muted">{plural(value.axioms, 'axiom')}</span>}
        {partlyUsed > 0 && <Badge tone="warn">{formatCount(partlyUsed)} partly used</Badge>}
        {unused > 0 && <Badge tone="warn">{formatCount(unused)} unused</Badge>}
      </div>
      {value ? <Report {...value} /> : error ? <Failure error={error} /> : <Loading what="Reading the ontology" />}
    </>
  );
}
