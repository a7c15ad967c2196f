// The routes under /ontology and /data: named documents that are put, shown and retracted while queries run.

import { isUtf8 } from 'node:buffer';
import { raw, Router, type Request } from 'express';
import type { Answer } from '../engine/answer.js';
import type { Syntax } from '../languages/rdf/syntax.js';
import { bindingsWriter } from '../runtime/answers/answer-text.js';
import { TextBuffer } from '../runtime/answers/text-buffer.js';
import { reportOf } from '../runtime/live/change-report.js';
import type { Change } from '../runtime/live/live-documents.js';
import type { Service } from '../runtime/live/service.js';
import type { DocumentKind } from '../runtime/project/documents.js';
import { locate, OntideError } from '../values/errors.js';
import { MOST_DOCUMENT_BYTES } from './limits.js';
import { remark } from './messages.js';
import { allowOnly, bodyOf, HttpError, mediaTypeOf, parametersOf } from './problems.js';

/** The first of each is the one that a reply has. */
const TYPES: Readonly<Record<Syntax, readonly string[]>> = {
  turtle: ['text/turtle', 'application/x-turtle', 'application/turtle', 'application/n-triples', 'text/n3'],
  trig: ['application/trig', 'application/x-trig'],
  nquads: ['application/n-quads', 'text/x-nquads'],
  'RDF/XML': ['application/rdf+xml'],
  'JSON-LD': ['application/ld+json'],
};

/** These leave the syntax open. The last is what curl sends unless it is told otherwise. */
const GENERIC = /^(|\*\/\*|text\/(plain|xml)|application\/(octet-stream|json|xml|owl\+xml|x-www-form-urlencoded))$/;

/** `dryRun` and `dry_run` are let in, since refusing them would help nobody. */
const DRY_RUN = ['dry-run', 'dryRun', 'dry_run'];

function syntaxOf(request: Request): Syntax | undefined {
  const type = mediaTypeOf(request);
  const syntax = (Object.keys(TYPES) as Syntax[]).find((each) => TYPES[each].includes(type));
  if (syntax !== undefined || GENERIC.test(type)) return syntax;
  const types = Object.values(TYPES).map(([first]) => first);
  throw new HttpError(415, 'unsupported', `a document of type ${type} is not supported`, `Send ${types.join(', ')}.`);
}

function textOf(request: Request): string {
  const body = bodyOf(request);
  const source = { name: request.path, text: body.toString() };
  if (isUtf8(body)) return source.text;
  throw new OntideError('syntax', 'this is not UTF-8', locate(source, source.text.indexOf('\uFFFD')));
}

function isDryRun(parameters: ReadonlyMap<string, string>): boolean {
  const value = DRY_RUN.map((name) => parameters.get(name)).find((each) => each !== undefined) ?? 'false';
  if (/^(|true|1|yes)$/i.test(value)) return true;
  if (/^(false|0|no)$/i.test(value)) return false;
  throw new OntideError('invalid', `dry-run cannot be ${value.slice(0, 80)}`, undefined, 'Write ?dry-run alone.');
}

function bindingsOf({ columns, rows }: Answer): object[] {
  const out = new TextBuffer();
  bindingsWriter(columns)(out, rows);
  return JSON.parse(`[${out.take().toString()}]`) as object[];
}

function replyTo(change: Change, { project }: Service): object {
  const report = reportOf(change, project.catalog.tick, bindingsOf);
  return { ...(change.effects && { dryRun: true }), ...report, warnings: report.warnings.map(remark) };
}

export function documentList({ documents }: Service, kind: DocumentKind): object[] {
  return documents
    .all(kind)
    .map(({ name, graph, syntax, rdf }) => ({ name, type: TYPES[syntax][0], graph, triples: rdf.triples.length }));
}

export function documentRoutes(service: Service): Router {
  const router = Router();
  const { documents } = service;
  for (const kind of ['ontology', 'data'] as const) {
    router
      .route(`/${kind}/:name`)
      .get((request, response) => {
        const { syntax, text } = documents.get(kind, request.params.name);
        response.type(TYPES[syntax][0]).send(text);
      })
      .put(raw({ type: () => true, limit: MOST_DOCUMENT_BYTES }), async (request, response) => {
        const parameters = parametersOf(request, kind === 'data' ? [...DRY_RUN, 'graph'] : DRY_RUN);
        const dryRun = isDryRun(parameters);
        const sent = { syntax: syntaxOf(request), text: textOf(request), graph: parameters.get('graph') };
        const change = await documents.put(kind, request.params.name, sent, { dryRun });
        response.status(change.isNew && !dryRun ? 201 : 200).json(replyTo(change, service));
      })
      .delete(async (request, response) => {
        const dryRun = isDryRun(parametersOf(request, DRY_RUN));
        response.json(replyTo(await documents.delete(kind, request.params.name, { dryRun }), service));
      })
      .all(allowOnly('GET', 'PUT', 'DELETE'));
  }
  return router;
}
