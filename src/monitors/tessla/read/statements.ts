// Reads a file's statements, with those of the files that it includes.

import type { Diagnostic } from '../../../values/errors.js';
import type { MonitorOptions } from '../../options.js';
import type { Place } from '../place.js';
import { locationOf } from '../place.js';
import { readAlias, readArguments, readDefinition, readPlainString, withWhere } from './expressions.js';
import { Reader } from './reader.js';
import type { Annotation, OutputSyntax, Statement } from './syntax.js';
import { readParameters, readType } from './types.js';

const DEEPEST_INCLUDE = 50;

const FORMER_KEYWORDS = new Map([
  ['define', 'def'],
  ['print', '@raw out'],
]);

interface Files {
  readonly include: MonitorOptions['include'];
  /** Those that are being read, from the outermost in. */
  readonly open: readonly string[];
  /** Those that this file or module has included. A second `include` of one adds nothing. */
  readonly seen: Set<string>;
}

export function readFile(
  source: Place['source'],
  warnings: Diagnostic[] = [],
  include?: MonitorOptions['include'],
): Statement[] {
  return statements(new Reader(source, warnings), { include, open: [source.name], seen: new Set() }, false);
}

function statements(reader: Reader, files: Files, isInModule: boolean, close?: string): Statement[] {
  const all: Statement[] = [];
  const isOver = (): boolean => reader.peek().kind === 'end' || reader.peek().key === close;
  for (reader.skipBreaks(); !isOver(); reader.skipBreaks()) {
    const start = reader.peek();
    if (reader.accept('include')) {
      for (const each of included(reader, files, isInModule)) all.push(each);
    } else {
      const read = statement(reader, files);
      const isAnnotation = read.kind === 'global' || (read.kind === 'def' && read.name.text.startsWith('@'));
      if (isInModule && (isAnnotation || read.kind === 'in' || read.kind === 'out')) {
        const what = isAnnotation ? 'annotations' : 'inputs and outputs';
        throw reader.fault('invalid', `a module cannot hold ${what}`, start, 'Move this out of the module.');
      }
      all.push(read);
    }
    const isEnded = isOver() || reader.sees(';') || reader.peek().kind === 'keyword';
    if (!isEnded) throw reader.expected('the end of the line');
  }
  return all;
}

function included(reader: Reader, files: Files, isInModule: boolean): Statement[] {
  const at = reader.place();
  const path = readPlainString(reader, 'the name of a file');
  if (!files.include) throw reader.fault('unsupported', 'no file can be included here', at);
  const source = files.include(/\.\w+$/.test(path) ? path : `${path}.tessla`, locationOf(at));
  if (files.open.includes(source.name) || files.open.length > DEEPEST_INCLUDE) {
    throw reader.fault('invalid', `${source.name} includes itself`, at);
  }
  if (files.seen.has(source.name)) return [];
  files.seen.add(source.name);
  return statements(new Reader(source, reader.warnings), { ...files, open: [...files.open, source.name] }, isInModule);
}

function annotation(reader: Reader): Annotation {
  return { name: reader.name('annotation'), args: reader.sees('(') ? readArguments(reader) : [] };
}

function statement(reader: Reader, files: Files): Statement {
  if (reader.peek().text.startsWith('@@')) return { kind: 'global', annotation: annotation(reader) };
  const annotations: Annotation[] = [];
  for (; reader.peek().kind === 'annotation'; reader.skipBreaks()) annotations.push(annotation(reader));
  if (reader.accept('in')) {
    const name = reader.name();
    reader.expect(':');
    return { kind: 'in', name, type: readType(reader), annotations };
  }
  if (reader.accept('out')) return output(reader, annotations);
  // Before 1.2, `liftable` was an annotation.
  if (annotations.length === 1 && annotations[0].name.text === '@liftable') {
    return { ...readDefinition(reader), isLiftable: true };
  }
  if (annotations.length > 0) throw reader.expected('in or out after an annotation');
  if (reader.sees('def') && reader.peek(1).kind === 'annotation') {
    reader.next();
    const name = reader.name('annotation');
    const parameters = reader.sees('(') ? readParameters(reader) : [];
    // To use an annotation is to call a function that gives nothing.
    const body = { kind: 'record', members: [], at: name.at } as const;
    return { kind: 'def', name, parameters, typeParameters: [], isLiftable: false, body };
  }
  if (reader.sees('def') || reader.sees('liftable')) return readDefinition(reader);
  if (reader.sees('type')) return readAlias(reader);
  if (reader.accept('import')) return { kind: 'import', path: reader.path() };
  const former = FORMER_KEYWORDS.get(reader.peek().text);
  if (former)
    throw reader.fault('syntax', `${reader.peek().text} is not part of TeSSLa 1.2`, reader.peek(), `Write ${former}.`);
  if (!reader.accept('module')) throw reader.expected('in, def, out, type, module, import or include');
  const name = reader.name();
  reader.skipBreaks();
  reader.expect('{');
  const members = reader.nested(() => statements(reader, { ...files, seen: new Set() }, true, '}'));
  reader.expect('}');
  return { kind: 'module', name, statements: members };
}

function output(reader: Reader, annotations: readonly Annotation[]): OutputSyntax {
  const at = reader.place();
  if (reader.accept('*')) return { kind: 'out', at, name: '*', annotations };
  const value = withWhere(reader);
  const written = reader.source.text.slice(at.offset, reader.end).replace(/(?<!\s)\s*\n\s*/g, ' ');
  if (!reader.accept('as')) return { kind: 'out', at, value, name: written, annotations };
  const name = reader.peek().kind === 'string' ? readPlainString(reader, 'a name') : reader.name().text;
  return { kind: 'out', at, value, name, annotations };
}
