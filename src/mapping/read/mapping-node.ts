// A node of a mapping's graph, with the checks on how many values a property has.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import type { Diagnostic, ErrorCode, Location, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { kindOf, textOf } from '../../values/term.js';
import type { Reference } from './triples-map.js';
import type { Dialect, Part, Property } from './vocabulary.js';
import { localName, PROPERTIES, spellChoice } from './vocabulary.js';

export interface MappingFile {
  readonly source: SourceText;
  readonly graph: Graph;
  readonly dialect: Dialect;
  readonly warnings: Diagnostic[];
}

const SHORTCUTS = ['subject', 'predicate', 'object', 'graph', 'datatype', 'language'] as const;

export class MappingNode {
  readonly graph: Graph;

  constructor(
    readonly file: MappingFile,
    readonly term: Term,
    readonly part: Part,
    readonly location: Location,
  ) {
    const { graph, warnings } = file;
    this.graph = graph;
    const allowed: readonly string[] = PROPERTIES[part];
    for (const triple of graph.about(term)) {
      const name = localName(triple.predicate);
      if (name === undefined || allowed.includes(name)) continue;
      const homes = Object.entries(PROPERTIES).filter(([, names]) => names.some((each) => each === name));
      warnings.push({
        message: `${graph.spell(triple.predicate)} has no effect on this ${part}`,
        location: graph.document.locate(triple, 'predicate'),
        hint: `It belongs on: ${homes.map(([home]) => home).join(', ')}.`,
      });
    }
  }

  /** The triples that give any of these properties a value. */
  all(...properties: Property[]): Triple[] {
    const predicates = [...new Set(this.graph.about(this.term).map(({ predicate }) => predicate))];
    return properties
      .flatMap((property) => predicates.filter((predicate) => localName(predicate) === property))
      .flatMap((predicate) => this.graph.find(this.term, predicate));
  }

  optional(...properties: Property[]): Triple | undefined {
    const found = this.all(...properties);
    if (found.length > 1) {
      throw this.fault(found[1], 'invalid', `this ${this.part} can have only one ${this.spell(...properties)}`);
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
    throw new OntideError('invalid', `this ${this.part} needs ${this.spell(...properties)}`, this.location);
  }

  /** The node that is the value in one of this node's triples. */
  child(triple: Triple, part: Part): MappingNode {
    const { graph } = this;
    if (
      kindOf(triple.object) === 'literal' ||
      (kindOf(triple.object) === 'iri' && graph.about(triple.object).length === 0)
    ) {
      const shortcut = SHORTCUTS.find((name) => localName(triple.predicate) === `${name}Map`);
      const hint = shortcut ? `For a constant, write ${this.spell(shortcut)}.` : 'Describe it between [ and ].';
      throw this.fault(
        triple,
        'invalid',
        `${graph.spell(triple.object)} is not described as a ${part} in this file`,
        hint,
      );
    }
    return new MappingNode(this.file, triple.object, part, this.locate(triple));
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

  reference(triple: Triple): Reference {
    return { name: this.text(triple), location: this.locate(triple) };
  }

  /** As a choice, in the mapping's own vocabulary. */
  spell(...properties: readonly Property[]): string {
    return spellChoice(this.file.dialect, properties);
  }

  /** Where a triple's value is written. */
  locate(triple: Triple): Location {
    return this.graph.document.locate(triple, 'object');
  }

  fault(triple: Triple, code: ErrorCode, message: string, hint?: string): OntideError {
    return new OntideError(code, message, this.locate(triple), hint);
  }
}
