// What is worked out once for a version of the ontology and static data, and shared by all that is compiled under it.

import type { Tables } from '../engine/program.js';
import type { RdfDocument } from '../languages/rdf/document.js';
import { rdfStreamRules, staticRules } from '../mapping/rdf-rules.js';
import type { Rule } from '../mapping/rule.js';
import { SaturatedMappings } from '../mapping/saturate.js';
import type { Equality } from '../ontology/equality.js';
import { OwnTriples } from '../ontology/own-triples.js';
import type { Ontology } from '../ontology/read.js';
import { withShortfalls, type Usage } from '../ontology/read/usage.js';
import { Reasoner } from '../ontology/reasoner.js';
import type { Gap } from '../ontology/temporal/gaps.js';
import { gapsIn, withGaps } from '../ontology/temporal/gaps.js';
import type { Catalog } from '../plan/catalog.js';
import { STATIC_TRIPLES } from '../plan/catalog.js';
import { equated } from './same-as.js';
import { TemporalRules } from './temporal/rules.js';
import { withUnmetThresholds } from './temporal/unmet-thresholds.js';
import { violationRules } from './violations/stream.js';
import { Omissions } from './warnings/incomplete.js';

export interface Knowledge {
  readonly catalog: Catalog;
  readonly rules: readonly Rule[];
  readonly ontology: Ontology;
  readonly tables: Tables;
  /** The ontologies and the static RDF, to point into. */
  readonly documents?: readonly { readonly rdf: RdfDocument }[];
}

interface Mapped {
  readonly key: string;
  readonly mappings: SaturatedMappings;
  readonly gaps: readonly Gap[];
}

export class Basis {
  readonly reasoner: Reasoner;
  readonly equality: Equality;
  readonly ownTriples: OwnTriples;
  readonly usages: readonly Usage[];
  readonly omissions: Omissions;
  /** With the built-in ones. */
  readonly tables: Tables;
  readonly #rules: readonly Rule[];
  #latest: Mapped | undefined;

  constructor({ catalog, rules, ontology, tables, documents = [] }: Knowledge) {
    this.reasoner = new Reasoner(ontology.axioms);
    const { hierarchy } = this.reasoner;
    const stated = [...rules, ...staticRules(tables.get(STATIC_TRIPLES.name))];
    const written = documents.map(({ rdf }) => rdf);
    const named = equated(stated, hierarchy, tables, catalog.tick, written);
    this.equality = named.equality;
    this.ownTriples = new OwnTriples(ontology, hierarchy);
    this.tables = named.tables;
    this.#rules = named.rules;
    const { gaps, mappings } = this.#mapped(catalog);
    const usages = withGaps(withShortfalls(ontology.usages, this.reasoner), [...gapsIn(this.reasoner), ...gaps]);
    this.usages = withUnmetThresholds(usages, ontology.axioms, mappings);
    this.omissions = new Omissions(this.usages);
  }

  mappingsFor(catalog: Catalog): SaturatedMappings {
    return this.#mapped(catalog).mappings;
  }

  /** Catalogs differ by the outputs of queries, and only those in RDF bring rules. */
  #mapped(catalog: Catalog): Mapped {
    const own = [...rdfStreamRules(catalog), ...violationRules(catalog)];
    const key = JSON.stringify([own.length, catalog.sources.filter(({ rdf }) => rdf)]);
    if (this.#latest?.key !== key) {
      const { reasoner, equality, tables } = this;
      const given = [...this.#rules, ...own];
      const { rules, gaps } = new TemporalRules(given, reasoner, equality, { tables, tick: catalog.tick });
      this.#latest = { key, gaps, mappings: new SaturatedMappings([...given, ...rules], reasoner.hierarchy, equality) };
    }
    return this.#latest;
  }
}
