// Reads the triples maps of R2RML and RML: a triple for each class, and one for each predicate with each object.

import type { Triple } from '../../languages/rdf/document.js';
import { readRdf } from '../../languages/rdf/document.js';
import { Graph } from '../../languages/rdf/graph.js';
import type { Diagnostic, Location, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE, textOf } from '../../values/term.js';
import { MappingNode } from './mapping-node.js';
import { readLogicalTable } from './r2rml-table.js';
import { readConstant, readTermMap, readValueMap } from './r2rml-term-map.js';
import { constantMap } from './term-map.js';
import type { LogicalTable, ParentMap, TermMap, TripleMap, TriplesMap, ValueMap } from './triples-map.js';
import { checkVocabulary, dialectOf, localName, RR } from './vocabulary.js';

/** What a map's own triples and its children's need of it. */
interface Heading {
  readonly node: MappingNode;
  readonly base: string | undefined;
  readonly table: LogicalTable;
  readonly subject: TermMap;
  readonly classes: readonly TermMap[];
  readonly graphs: readonly TermMap[];
  readonly location: Location;
}

const MARKS = new Set<string | undefined>(['logicalTable', 'logicalSource', 'subjectMap', 'subject']);

function findTriplesMaps(source: SourceText, warnings: Diagnostic[]): MappingNode[] {
  const graph = new Graph(readRdf(source));
  checkVocabulary(graph);
  const file = { source, graph, dialect: dialectOf(graph), warnings };
  const { name, triples, locate } = graph.document;
  const nested = new Set(triples.map(({ object }) => object));
  const nodes = new Map<Term, MappingNode>();
  for (const triple of triples) {
    const { subject, predicate, object } = triple;
    const isMarked =
      MARKS.has(localName(predicate)) ||
      (predicate === RDF_TYPE && localName(object) === 'TriplesMap') ||
      (localName(predicate) === 'predicateObjectMap' && !nested.has(subject));
    if (isMarked && !nodes.has(subject)) {
      nodes.set(subject, new MappingNode(file, subject, 'triples map', locate(triple, 'subject')));
    }
  }
  if (nodes.size === 0) {
    const hint = `A triples map has an rr:subjectMap, and an rr:logicalTable or rml:logicalSource. rr: is <${RR}>.`;
    throw new OntideError('invalid', 'this mapping has no triples map', { file: name, line: 1, column: 1 }, hint);
  }
  return [...nodes.values()];
}

function readGraphs(node: MappingNode, base: string | undefined): TermMap[] {
  return [
    ...node.all('graph').map((triple) => readConstant(node, triple)),
    ...node.all('graphMap').map((triple) => readTermMap(node.child(triple, 'graph map'), base)),
  ];
}

function readHeading(node: MappingNode): Heading {
  const table = readLogicalTable(node);
  const ownBase = node.optional('baseIRI');
  const base = ownBase ? textOf(node.iri(ownBase)) : node.graph.document.base;
  const value = node.one('subjectMap', 'subject');
  const heading = { node, base, table, location: node.locate(value) };
  if (localName(value.predicate) === 'subject') {
    return { ...heading, subject: readConstant(node, value), classes: [], graphs: [] };
  }
  const map = node.child(value, 'subject map');
  const classes = map.all('class').map((triple) => readConstant(map, triple));
  return { ...heading, subject: readTermMap(map, base), classes, graphs: readGraphs(map, base) };
}

function readJoinSide(condition: MappingNode, side: 'child' | 'parent'): ValueMap {
  const triple = condition.one(side, `${side}Map`);
  if (localName(triple.predicate) === side) return { kind: 'reference', ...condition.reference(triple) };
  return readValueMap(condition.child(triple, 'child or parent map'));
}

class TripleReader {
  readonly parents = new Set<Heading>();
  readonly #maps: readonly Heading[];

  constructor(maps: readonly Heading[]) {
    this.#maps = maps;
  }

  triplesOf(map: Heading): TripleMap[] {
    const { node, base, subject, location } = map;
    const type = constantMap(RDF_TYPE, location);
    const triples = map.classes.map((object): TripleMap => {
      return { subject, predicate: type, object, graphs: map.graphs, location };
    });
    for (const triple of node.all('predicateObjectMap')) {
      const pair = node.child(triple, 'predicate-object map');
      const graphs = [...map.graphs, ...readGraphs(pair, base)];
      const predicates = pair.some('predicate', 'predicateMap').map((value) => {
        if (localName(value.predicate) === 'predicate') return readConstant(pair, value);
        return readTermMap(pair.child(value, 'predicate map'), base);
      });
      for (const value of pair.some('object', 'objectMap')) {
        const object = this.#object(pair, value, base);
        triples.push(...predicates.map((predicate) => ({ subject, predicate, object, graphs, location })));
      }
    }
    return triples;
  }

  #object(pair: MappingNode, value: Triple, base: string | undefined): TermMap | ParentMap {
    if (localName(value.predicate) === 'object') {
      if (kindOf(value.object) !== 'blank') return readConstant(pair, value, true);
      const message = `${pair.spell('object')} takes a constant IRI or literal`;
      throw pair.fault(value, 'invalid', message, `Did you mean ${pair.spell('objectMap')}?`);
    }
    const properties = pair.graph.about(value.object).map(({ predicate }) => localName(predicate));
    if (!properties.includes('parentTriplesMap') && !properties.includes('joinCondition')) {
      return readTermMap(pair.child(value, 'object map'), base);
    }

    const map = pair.child(value, 'referencing object map');
    const reference = map.one('parentTriplesMap');
    map.one('parentTriplesMap', 'constant', 'column', 'reference', 'template');
    const { table, subject } = this.#parent(map, reference);
    const conditions = map.all('joinCondition').map((triple) => {
      const condition = map.child(triple, 'join condition');
      const { location } = condition;
      return { child: readJoinSide(condition, 'child'), parent: readJoinSide(condition, 'parent'), location };
    });
    return { kind: 'parent', table, subject, conditions, location: map.locate(reference) };
  }

  /** Files with no base may each have their own `<#Map>`, so a map's own file is searched first. */
  #parent(map: MappingNode, reference: Triple): Heading {
    const { graph } = map;
    const named = this.#maps.filter(({ node }) => node.term === reference.object);
    const parent = named.find(({ node }) => node.graph === graph) ?? (named.length === 1 ? named[0] : undefined);
    if (parent) {
      this.parents.add(parent);
      return parent;
    }
    const name = graph.spell(reference.object);
    if (named.length > 1) throw map.fault(reference, 'invalid', `several other files have a triples map ${name}`);
    const known = this.#maps
      .filter(({ node }) => kindOf(node.term) === 'iri')
      .map(({ node }) => graph.spell(node.term));
    throw map.fault(reference, 'unknown', `unknown triples map ${name}`, choices('The mappings have', name, known));
  }
}

/** The files are read together, since a map's parent may be in another. */
export function readR2rml(sources: readonly SourceText[], warnings: Diagnostic[]): TriplesMap[] {
  const headings = sources.flatMap((source) => findTriplesMaps(source, warnings)).map(readHeading);
  const reader = new TripleReader(headings);
  const maps = headings.map((heading) => ({
    name: kindOf(heading.node.term) === 'iri' ? heading.node.graph.spell(heading.node.term) : undefined,
    table: heading.table,
    triples: reader.triplesOf(heading),
  }));
  headings.forEach((heading, i) => {
    if (maps[i].triples.length > 0 || reader.parents.has(heading)) return;
    const { node } = heading;
    const hint = `Give it an ${node.spell('class')} or an ${node.spell('predicateObjectMap')}.`;
    warnings.push({ message: 'this triples map makes no triples', location: node.location, hint });
  });
  return maps;
}
