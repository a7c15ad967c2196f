// Reads R2RML's logical tables and RML's logical sources.

import type { Triple } from '../../languages/rdf/document.js';
import type { Location, SourceText } from '../../values/errors.js';
import { locate, offsetOf } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, textOf } from '../../values/term.js';
import type { MappingNode } from './mapping-node.js';
import type { LogicalSource, LogicalTable, SqlQuery } from './triples-map.js';
import { localName, namespaceOf, OLD_RML } from './vocabulary.js';

const QL = 'http://semweb.mmlab.be/ns/ql#';
const CSVW = 'http://www.w3.org/ns/csvw#';

const FORMATS = new Map<string | undefined, LogicalSource['format']>([
  ['CSV', 'csv'],
  ['JSONPath', 'json'],
]);

const ESCAPE_LENGTHS = new Map([
  ['u', 6],
  ['U', 10],
]);

/** Where a character of a Turtle string is written, given where the string starts. */
function locateWithin(source: SourceText, start: Location, offset: number): Location {
  const { text } = source;
  const opening = offsetOf(source, start);
  const quote = /^("""|'''|"|')/.exec(text.slice(opening, opening + 3));
  if (!quote) return start;
  let at = opening + quote[0].length;
  for (let passed = 0; passed < offset; passed++) at += text[at] === '\\' ? (ESCAPE_LENGTHS.get(text[at + 1]) ?? 2) : 1;
  return locate(source, at);
}

function readQuery(node: MappingNode, triple: Triple): SqlQuery {
  const location = node.locate(triple);
  const within = (offset: number): Location => locateWithin(node.file.source, location, offset);
  return { kind: 'query', text: node.text(triple), locate: within };
}

function readSql(node: MappingNode, triple: Triple): LogicalTable {
  const version = node.optional('sqlVersion');
  if (version) node.iri(version);
  return localName(triple.predicate) === 'tableName'
    ? { kind: 'name', ...node.reference(triple) }
    : readQuery(node, triple);
}

type Place = Pick<LogicalSource, 'name' | 'location' | 'root' | 'delimiter' | 'nulls'>;

function nullsOf(node: MappingNode): string[] {
  return node.all('null').map((triple) => node.text(triple));
}

/** What is left alone must not change which rows and cells there are. */
function readCsvw(table: MappingNode, url: Triple): Place {
  const { graph } = table;
  const dialect = graph.object(table.term, iri(`${CSVW}dialect`));
  let delimiter: string | undefined;
  const nulls = nullsOf(table);
  for (const triple of [...graph.about(table.term), ...(dialect ? graph.about(dialect) : [])]) {
    if (!textOf(triple.predicate).startsWith(CSVW)) continue;
    const name = textOf(triple.predicate).slice(CSVW.length);
    const setting = `${name} ${textOf(triple.object)}`;
    if (name === 'null') nulls.push(table.text(triple));
    else if (/^delimiter [\t -!#-~]$/.test(setting)) delimiter = textOf(triple.object);
    else if (!/^(url |dialect |encoding utf-8$|header (true|1)$|quoteChar "$|trim false$|skipRows 0$)/i.test(setting)) {
      const message = `${graph.spell(triple.predicate)} ${graph.spell(triple.object)} is not supported`;
      throw table.fault(triple, 'unsupported', message);
    }
  }
  return { name: textOf(url.object), location: table.locate(url), root: 'mapping', delimiter, nulls };
}

function readPath(source: MappingNode): Place {
  for (const triple of source.all('encoding', 'compression')) {
    if (['UTF-8', 'UTF-16', 'none'].includes(localName(triple.object) ?? '')) continue;
    const message = `a source in ${source.graph.spell(triple.object)} is not supported`;
    throw source.fault(triple, 'unsupported', message, 'Files are not compressed, and tell their encoding themselves.');
  }
  const { name, location } = source.reference(source.one('path'));
  const root = source.optional('root');
  const place = { name, location, root: 'mapping', nulls: nullsOf(source) } as const;
  if (!root || localName(root.object) === 'MappingDirectory') return place;
  if (localName(root.object) === 'CurrentWorkingDirectory') return { ...place, root: 'project' };
  return { ...place, name: `${source.text(root)}/${name}` };
}

function readPlace(node: MappingNode): Place {
  const { graph } = node;
  const triple = node.one('source');
  const described = graph.about(triple.object);
  if (kindOf(triple.object) !== 'blank' && described.length === 0) {
    return { name: textOf(triple.object), location: node.locate(triple), root: 'mapping', nulls: [] };
  }
  const source = node.child(triple, 'source');
  const url = graph.find(source.term, iri(`${CSVW}url`)).at(0);
  if (url) return readCsvw(source, url);
  if (source.all('path').length > 0) return readPath(source);
  const hint = 'Name a file, or a stream or table of the project, as in rml:source "readings".';
  throw node.fault(triple, 'unsupported', 'a source that is described in this way is not supported', hint);
}

function formulationName(term: Term): string | undefined {
  return textOf(term).startsWith(QL) ? textOf(term).slice(QL.length) : localName(term);
}

function readLogicalSource(node: MappingNode, legacy: boolean): LogicalTable {
  // Whatever database a mapping describes, its tables are the project's.
  const sql = node.optional('query', 'sqlQuery') ?? node.optional('tableName');
  if (sql) return readSql(node, sql);
  const stated = node.optional('referenceFormulation');
  const formulation = stated && formulationName(stated.object);
  if (formulation === 'SQL2008Table') return { kind: 'name', ...node.reference(node.one('iterator')) };
  if (formulation === 'SQL2008Query') return readQuery(node, node.one('iterator'));
  const format = FORMATS.get(formulation);
  if (stated && !format) {
    const message = `the reference formulation ${node.graph.spell(stated.object, 1)} is not supported`;
    throw node.fault(stated, 'unsupported', message, 'Ontide reads CSV and JSONPath.');
  }
  const place = readPlace(node);
  const iterator = node.optional('iterator');
  return {
    ...place,
    kind: 'source',
    mapping: node.graph.document.name,
    format,
    iterator: iterator && format !== 'csv' ? node.reference(iterator) : undefined,
    nulls: [...place.nulls, ...nullsOf(node)],
    legacy,
  };
}

export function readLogicalTable(map: MappingNode): LogicalTable {
  const triple = map.one('logicalTable', 'logicalSource');
  if (localName(triple.predicate) === 'logicalSource') {
    return readLogicalSource(map.child(triple, 'logical source'), namespaceOf(triple.predicate) === OLD_RML);
  }
  const table = map.child(triple, 'logical table');
  return readSql(table, table.one('tableName', 'sqlQuery'));
}
