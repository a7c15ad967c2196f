// What is worked out once for a version of the ontology and static data, and shared by all that is compiled under it.

import type { Tables } from '../engine/program.js';
import { rdfStreamRules, staticRules } from '../mapping/rdf-rules.js';
import type { Rule } from '../mapping/rule.js';
import { SaturatedMappings } from '../mapping/saturate.js';
import type { Equality } from '../ontology/equality.js';
import { OwnTriples } from '../ontology/own-triples.js';
import type { Ontology } from '../ontology/read.js';
import { withShortfalls, type Usage } from '../ontology/read/usage.js';
import { Reasoner } from '../ontology/reasoner.js';
import type { Catalog } from '../plan/catalog.js';
import { STATIC_TRIPLES } from '../plan/catalog.js';
import { equated } from './same-as.js';
import { violationRules } from './violations/stream.js';
import { Omissions } from './warnings/incomplete.js';

export interface Knowledge {
  readonly catalog: Catalog;
  readonly rules: readonly Rule[];
  readonly ontology: Ontology;
  readonly tables: Tables;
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
  #latest: { readonly key: string; readonly mappings: SaturatedMappings } | undefined;

  constructor({ catalog, rules, ontology, tables }: Knowledge) {
    this.reasoner = new Reasoner(ontology.axioms);
    const { hierarchy } = this.reasoner;
    const named = equated([...rules, ...staticRules(tables.get(STATIC_TRIPLES.name))], hierarchy, tables, catalog.tick);
    this.equality = named.equality;
    this.ownTriples = new OwnTriples(ontology, hierarchy);
    this.usages = withShortfalls(ontology.usages, this.reasoner);
    this.omissions = new Omissions(this.usages);
    this.tables = named.tables;
    this.#rules = named.rules;
  }

  /** Catalogs differ by the outputs of queries, and only those in RDF bring rules. */
  mappingsFor(catalog: Catalog): SaturatedMappings {
    const own = [...rdfStreamRules(catalog), ...violationRules(catalog)];
    const key = JSON.stringify([own.length, catalog.sources.filter(({ rdf }) => rdf)]);
    if (this.#latest?.key !== key) {
      this.#latest = {
        key,
        mappings: new SaturatedMappings([...this.#rules, ...own], this.reasoner.hierarchy, this.equality),
      };
    }
    return this.#latest.mappings;
  }
}
