// R2RML's vocabulary, and a node of a mapping's graph with the checks on how many values a property has.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import type { Diagnostic, ErrorCode, Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { nearest } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, RDF_TYPE, textOf } from '../../values/term.js';

export const RR = 'http://www.w3.org/ns/r2rml#';
const RML = ['http://semweb.mmlab.be/ns/rml#', 'http://w3id.org/rml/'];

const TERM_MAP = ['constant', 'column', 'template', 'termType', 'inverseExpression'] as const;

/** What each part of a mapping can have. */
const PROPERTIES = {
  'triples map': ['logicalTable', 'subjectMap', 'subject', 'predicateObjectMap'],
  'logical table': ['tableName', 'sqlQuery', 'sqlVersion'],
  'subject map': [...TERM_MAP, 'class', 'graph', 'graphMap'],
  'predicate-object map': ['predicateMap', 'predicate', 'objectMap', 'object', 'graph', 'graphMap'],
  'predicate map': TERM_MAP,
  'object map': [...TERM_MAP, 'datatype', 'language'],
  'referencing object map': ['parentTriplesMap', 'joinCondition', 'termType'],
  'join condition': ['child', 'parent'],
} as const;

export type Part = keyof typeof PROPERTIES;
export type Property = (typeof PROPERTIES)[Part][number];

const PROPERTY_NAMES: ReadonlySet<string> = new Set(Object.values(PROPERTIES).flat());
const OTHER_NAMES: ReadonlySet<string> = new Set(
  (
    'TriplesMap LogicalTable BaseTableOrView R2RMLView TermMap SubjectMap PredicateMap ObjectMap GraphMap ' +
    'PredicateObjectMap RefObjectMap Join IRI BlankNode Literal SQL2008 defaultGraph'
  ).split(' '),
);

export function rr(name: string): Term {
  return iri(RR + name);
}

/** A term's name in R2RML's namespace, if it is there. */
export function rrName(term: Term): string | undefined {
  return kindOf(term) === 'iri' && textOf(term).startsWith(RR) ? textOf(term).slice(RR.length) : undefined;
}

/** Refuses RML, and any misspelt R2RML term, which would otherwise be passed over. */
export function checkVocabulary(graph: Graph): void {
  const { triples, locate } = graph.document;
  const rml = triples.find(({ predicate }) => RML.some((namespace) => textOf(predicate).startsWith(namespace)));
  if (rml) {
    const hint = 'Write the mapping in R2RML, with rr:logicalTable and rr:column.';
    throw new OntideError(
      'unsupported',
      `RML (${graph.spell(rml.predicate)}) is not supported`,
      locate(rml, 'predicate'),
      hint,
    );
  }
  const check = (triple: Triple, part: keyof Triple, known: ReadonlySet<string>): void => {
    const name = rrName(triple[part]);
    if (name === undefined || known.has(name)) return;
    const near = nearest(name, known) ?? [...known].find((each) => name.startsWith(each));
    const message = `R2RML has no ${part === 'predicate' ? 'property' : 'term'} ${graph.spell(triple[part])}`;
    throw new OntideError('unknown', message, locate(triple, part), near && `Did you mean ${graph.spell(rr(near))}?`);
  };
  for (const triple of triples) {
    check(triple, 'predicate', PROPERTY_NAMES);
    if (triple.predicate === RDF_TYPE || triple.predicate === rr('termType')) check(triple, 'object', OTHER_NAMES);
  }
}

export class MappingNode {
  readonly #warnings: Diagnostic[];

  constructor(
    readonly graph: Graph,
    readonly term: Term,
    readonly part: Part,
    readonly location: Location,
    warnings: Diagnostic[],
  ) {
    this.#warnings = warnings;
    const allowed: readonly string[] = PROPERTIES[part];
    for (const triple of graph.about(term)) {
      const name = rrName(triple.predicate);
      if (name === undefined || allowed.includes(name)) continue;
      const homes = Object.entries(PROPERTIES).filter(([, names]) => names.some((each) => each === name));
      warnings.push({
        message: `rr:${name} has no effect on this ${part}`,
        location: graph.document.locate(triple, 'predicate'),
        hint: `It belongs on: ${homes.map(([home]) => home).join(', ')}.`,
      });
    }
  }

  /** The triples that give any of these properties a value. */
  all(...properties: Property[]): Triple[] {
    return properties.flatMap((property) => this.graph.find(this.term, rr(property)));
  }

  optional(...properties: Property[]): Triple | undefined {
    const found = this.all(...properties);
    if (found.length > 1) {
      throw this.fault(found[1], 'invalid', `this ${this.part} can have only one ${spellChoice(properties)}`);
    }
    return found.at(0);
  }

  one(...properties: Property[]): Triple {
    return this.optional(...properties) ?? this.#missing(properties);
  }

  some(...properties: Property[]): Triple[] {
    const found = this.all(...properties);
    return found.length > 0 ? found : this.#missing(properties);
  }

  #missing(properties: readonly Property[]): never {
    throw new OntideError('invalid', `this ${this.part} needs ${spellChoice(properties)}`, this.location);
  }

  /** The node that is the value in one of this node's triples. */
  child(triple: Triple, part: Part): MappingNode {
    const { graph } = this;
    if (
      kindOf(triple.object) === 'literal' ||
      (kindOf(triple.object) === 'iri' && graph.about(triple.object).length === 0)
    ) {
      const shortcut = /^(subject|predicate|object)Map$/.exec(rrName(triple.predicate) ?? '')?.[1];
      const hint = shortcut ? `For a constant, write rr:${shortcut}.` : 'Describe it between [ and ].';
      throw this.fault(
        triple,
        'invalid',
        `${graph.spell(triple.object)} is not described as a ${part} in this file`,
        hint,
      );
    }
    return new MappingNode(graph, triple.object, part, this.locate(triple), this.#warnings);
  }

  text(triple: Triple): string {
    if (kindOf(triple.object) === 'literal') return textOf(triple.object);
    throw this.fault(triple, 'invalid', `${this.graph.spell(triple.predicate)} needs a string in quotes`);
  }

  iri(triple: Triple): Term {
    if (kindOf(triple.object) === 'iri') return triple.object;
    const { graph } = this;
    throw this.fault(
      triple,
      'invalid',
      `${graph.spell(triple.predicate)} needs an IRI here, not ${graph.spell(triple.object)}`,
    );
  }

  /** Where a triple's value is written. */
  locate(triple: Triple): Location {
    return this.graph.document.locate(triple, 'object');
  }

  fault(triple: Triple, code: ErrorCode, message: string, hint?: string): OntideError {
    return new OntideError(code, message, this.locate(triple), hint);
  }
}

function spellChoice(properties: readonly Property[]): string {
  return properties.map((property) => `rr:${property}`).join(' or ');
}
