// The ontology: its terms as a tree, what is said of the chosen one, and a box to change it.

import './ontology.css';
import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { place } from '../shell/place.js';
import { vocabulary } from '../shell/server.js';
import { Tabs, type Choice } from '../ui/controls.js';
import { Loading } from '../ui/states.js';
import { AxiomBox } from './axiom-box.js';
import { hierarchyOf, type Entry, type Group, type Sort } from './hierarchy.js';
import { Overview } from './overview.js';
import { TermBrowser } from './term-browser.js';
import { TermDetails } from './term-details.js';

const SORTS: readonly Choice<Sort>[] = [
  { id: 'classes', label: 'Classes' },
  { id: 'properties', label: 'Properties' },
];

const hierarchies = {
  classes: computed(() => hierarchyOf(vocabulary.value?.classes ?? [])),
  properties: computed(() => hierarchyOf(vocabulary.value?.properties ?? [])),
};

/** An IRI may be both a class and a property, so the sort that is shown is tried first. */
function find(iri: string, shown: Sort): { sort: Sort; iri: string; entry: Entry; group: Group } | undefined {
  for (const sort of [shown, ...SORTS.map(({ id }) => id)]) {
    const group = hierarchies[sort].value.groupOf.get(iri);
    const entry = group?.members.find((member) => member.iri === iri);
    if (group && entry) return { sort, iri, entry, group };
  }
  return undefined;
}

export function OntologyView(): JSX.Element {
  const [sort, setSort] = useState<Sort>('classes');
  const { item } = place.value;
  const selected = item === undefined ? undefined : find(item, sort);
  useLayoutEffect(() => selected && setSort(selected.sort), [selected?.iri]);
  if (!vocabulary.value) return <Loading what="Reading the ontology" />;
  return (
    <div class="ontology">
      <div class="ontology-columns">
        <section class="ontology-terms pane" aria-label="Terms">
          <div class="toolbar">
            <Tabs label="Terms" choices={SORTS} value={sort} onChange={setSort} panel="ontology-terms" />
          </div>
          <div class="pane" id="ontology-terms" role="tabpanel" aria-label={sort}>
            <TermBrowser key={sort} sort={sort} hierarchy={hierarchies[sort].value} selected={item} />
          </div>
        </section>
        <section class="ontology-details pane" aria-label="Details">
          {selected ? <TermDetails {...selected} /> : <Overview />}
        </section>
        <AxiomBox selected={selected} />
      </div>
    </div>
  );
}
