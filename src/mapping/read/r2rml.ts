// Reads R2RML's triples maps into rules: one for each class, and one for each predicate with each object.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import type { Catalog } from '../../plan/catalog.js';
import type { Expr } from '../../plan/expr.js';
import { column, termConstant } from '../../plan/expr.js';
import type { Plan, Scan } from '../../plan/plan.js';
import type { Diagnostic, Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE } from '../../values/term.js';
import { findColumn, LogicalTables } from './logical-table.js';
import { ParentJoins } from './parent-join.js';
import type { Property } from './r2rml-node.js';
import { checkVocabulary, MappingNode, RR, rr } from './r2rml-node.js';
import type { Columns } from './r2rml-term-map.js';
import { readConstant, readTermMap } from './r2rml-term-map.js';
import type { Rule } from '../rule.js';

/** What a map's own rules and its children's need of it. */
interface TriplesMap {
  readonly node: MappingNode;
  readonly rows: Scan;
  readonly subject: Expr;
  readonly classes: readonly Term[];
  readonly location: Location;
}

const MARKS = new Set(['logicalTable', 'subjectMap', 'subject'].map(rr));

function findTriplesMaps(graph: Graph, warnings: Diagnostic[]): MappingNode[] {
  const { name, triples, locate } = graph.document;
  const nested = new Set(triples.map(({ object }) => object));
  const nodes = new Map<Term, MappingNode>();
  for (const triple of triples) {
    const { subject, predicate, object } = triple;
    const isMarked =
      MARKS.has(predicate) ||
      (predicate === RDF_TYPE && object === rr('TriplesMap')) ||
      (predicate === rr('predicateObjectMap') && !nested.has(subject));
    if (isMarked && !nodes.has(subject)) {
      nodes.set(subject, new MappingNode(graph, subject, 'triples map', locate(triple, 'subject'), warnings));
    }
  }
  if (nodes.size === 0) {
    const hint = `A triples map has an rr:logicalTable and an rr:subjectMap, where rr: is <${RR}>.`;
    throw new OntideError('invalid', 'this mapping has no triples map', { file: name, line: 1, column: 1 }, hint);
  }
  return [...nodes.values()];
}

function refuseNamedGraphs(node: MappingNode): void {
  for (const triple of node.all('graph', 'graphMap')) {
    const graph = triple.predicate === rr('graph') ? triple.object : node.graph.object(triple.object, rr('constant'));
    if (graph !== rr('defaultGraph')) {
      throw node.fault(triple, 'unsupported', `a graph map (${node.graph.spell(triple.predicate)}) is not supported`);
    }
  }
}

function columnsOfRows(rows: Scan): Columns {
  return (reference) => column(findColumn(rows, reference));
}

function readLogicalTable(map: MappingNode, tables: LogicalTables): Scan {
  const table = map.child(map.one('logicalTable'), 'logical table');
  const value = table.one('tableName', 'sqlQuery');
  if (value.predicate === rr('sqlQuery')) {
    throw table.fault(
      value,
      'unsupported',
      'rr:sqlQuery is not supported',
      'Name a stream or table with rr:tableName.',
    );
  }
  return tables.named({ name: table.text(value), location: table.locate(value) });
}

function readTriplesMap(node: MappingNode, tables: LogicalTables): TriplesMap {
  const rows = readLogicalTable(node, tables);
  const value = node.one('subjectMap', 'subject');
  const location = node.locate(value);
  if (value.predicate === rr('subject')) {
    return { node, rows, subject: readConstant(node, value, false), classes: [], location };
  }
  const map = node.child(value, 'subject map');
  refuseNamedGraphs(map);
  const classes = map.all('class').map((triple) => map.iri(triple));
  return { node, rows, subject: readTermMap(map, columnsOfRows(rows)), classes, location };
}

class RuleReader {
  readonly parents = new Set<TriplesMap>();
  readonly #maps: readonly TriplesMap[];
  readonly #joins = new ParentJoins();

  constructor(maps: readonly TriplesMap[]) {
    this.#maps = maps;
  }

  rulesOf(map: TriplesMap): Rule[] {
    const { node, rows, subject, classes, location } = map;
    const rules: Rule[] = classes.map((type) => {
      return { body: rows, subject, predicate: termConstant(RDF_TYPE), object: termConstant(type), location };
    });
    for (const triple of node.all('predicateObjectMap')) {
      const pair = node.child(triple, 'predicate-object map');
      refuseNamedGraphs(pair);
      const predicates = pair.some('predicate', 'predicateMap').map((value) => {
        if (value.predicate === rr('predicate')) return readConstant(pair, value, false);
        return readTermMap(pair.child(value, 'predicate map'), columnsOfRows(rows));
      });
      for (const value of pair.some('object', 'objectMap')) {
        const { body, object } = this.#object(pair, value, rows);
        rules.push(...predicates.map((predicate) => ({ body, subject, predicate, object, location })));
      }
    }
    return rules;
  }

  #object(pair: MappingNode, value: Triple, rows: Scan): { readonly body: Plan; readonly object: Expr } {
    if (value.predicate === rr('object')) {
      if (kindOf(value.object) !== 'blank') return { body: rows, object: readConstant(pair, value, true) };
      throw pair.fault(value, 'invalid', 'rr:object takes a constant IRI or literal', 'Did you mean rr:objectMap?');
    }
    const has = (property: Property): boolean => pair.graph.object(value.object, rr(property)) !== undefined;
    if (!has('parentTriplesMap') && !has('joinCondition')) {
      return { body: rows, object: readTermMap(pair.child(value, 'object map'), columnsOfRows(rows)) };
    }

    const map = pair.child(value, 'referencing object map');
    const reference = map.one('parentTriplesMap');
    map.one('parentTriplesMap', 'constant', 'column', 'template');
    const parent = this.#parent(map, reference);
    const conditions = map.all('joinCondition').map((triple) => {
      const condition = map.child(triple, 'join condition');
      const [child, other] = [condition.one('child'), condition.one('parent')].map((side) => {
        return { name: condition.text(side), location: condition.locate(side) };
      });
      return { child: findColumn(rows, child), parent: findColumn(parent.rows, other), location: condition.location };
    });
    const location = map.locate(reference);
    return this.#joins.resolve({ child: rows, parent: parent.rows, subject: parent.subject, conditions, location });
  }

  /** Files with no base may each have their own `<#Map>`, so a map's own file is searched first. */
  #parent(map: MappingNode, reference: Triple): TriplesMap {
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

export function readR2rml(graphs: readonly Graph[], catalog: Catalog): { rules: Rule[]; warnings: Diagnostic[] } {
  const warnings: Diagnostic[] = [];
  const tables = new LogicalTables(catalog);
  graphs.forEach(checkVocabulary);
  const maps = graphs.flatMap((graph) => findTriplesMaps(graph, warnings)).map((node) => readTriplesMap(node, tables));

  const reader = new RuleReader(maps);
  const rules = maps.map((map) => reader.rulesOf(map));
  maps.forEach((map, i) => {
    if (rules[i].length > 0 || reader.parents.has(map)) return;
    const hint = 'Give it an rr:class or an rr:predicateObjectMap.';
    warnings.push({ message: 'this triples map makes no triples', location: map.node.location, hint });
  });
  return { rules: rules.flat(), warnings };
}
