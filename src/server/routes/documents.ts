// The routes under /ontology and /data: named documents that are put, shown and retracted while queries run.

import type { Request } from 'express';
import * as z from 'zod';
import type { Answer } from '../../engine/answer.js';
import type { Syntax } from '../../languages/rdf/syntax.js';
import { bindingsWriter } from '../../runtime/answers/answer-text.js';
import { TextBuffer } from '../../runtime/answers/text-buffer.js';
import type { ChangeOptions } from '../../runtime/contract.js';
import { reportOf } from '../../runtime/live/changes/change-report.js';
import type { Change } from '../../runtime/live/changes/live-documents.js';
import type { Service } from '../../runtime/live/service.js';
import type { DocumentKind } from '../../runtime/project/documents.js';
import { remark } from '../messages.js';
import { HttpError } from '../problems.js';
import { mediaTypeOf, textOf } from '../request.js';
import { json, route, texts, type Route, type Sent } from '../route.js';
import { change, documents, ontologyReport } from '../schemas/ontology.js';
import { flag, named } from '../schemas/requests.js';
import type { Binding } from '../shapes.js';
import { ontologySummary } from './ontology-summary.js';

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
const DRY_RUN = z.strictObject({
  'dry-run': flag('dry-run').optional().describe('Changes nothing, and tells what each query would gain and lose.'),
  dryRun: flag('dry-run').optional().describe('The same as `dry-run`.'),
  dry_run: flag('dry-run').optional().describe('The same as `dry-run`.'),
});

const RETRACTION = z.strictObject({
  retract: z.string().describe("Turtle, in which the project's prefixes are known."),
  document: z.string().optional().describe('Needed if several have the statements.'),
});

function syntaxOf(request: Request): Syntax | undefined {
  const type = mediaTypeOf(request);
  const syntax = (Object.keys(TYPES) as Syntax[]).find((each) => TYPES[each].includes(type));
  if (syntax !== undefined || GENERIC.test(type)) return syntax;
  const types = Object.values(TYPES).map(([first]) => first);
  throw new HttpError(415, 'unsupported', `a document of type ${type} is not supported`, `Send ${types.join(', ')}.`);
}

function optionsIn(query: z.output<typeof DRY_RUN>): ChangeOptions {
  return { dryRun: query['dry-run'] ?? query.dryRun ?? query.dry_run };
}

function bindingsOf({ columns, rows }: Answer): Binding[] {
  const out = new TextBuffer();
  bindingsWriter(columns)(out, rows);
  return JSON.parse(`[${out.take().toString()}]`) as Binding[];
}

function replyTo(made: Change, { project }: Service): Sent<typeof change> {
  const report = reportOf(made, project.catalog.tick, bindingsOf);
  return { ...(made.effects && { dryRun: true }), ...report, warnings: report.warnings.map(remark) };
}

function documentsOf(service: Service, kind: DocumentKind): Sent<typeof documents> {
  return {
    version: service.version.number,
    documents: service.documents
      .all(kind)
      .map(({ name, graph, syntax, rdf }) => ({ name, type: TYPES[syntax][0], graph, triples: rdf.triples.length })),
  };
}

const CHANGED = { 200: json(change, 'What has changed, or in a dry run would.') };

/** `graph` is a parameter for static data alone. */
function routesFor(
  service: Service,
  kind: DocumentKind,
  parameters: z.ZodObject & z.ZodType<z.output<typeof DRY_RUN> & { graph?: string }>,
): Route[] {
  const [title, what] = kind === 'data' ? ['Data', 'a set of static facts'] : ['Ontology', 'a set of axioms'];
  const one = { at: `/${kind}/{name}`, path: named(what) };
  const content = texts(Object.values(TYPES).map(([type]) => type));
  return [
    route(
      {
        ...one,
        id: `get${title}Document`,
        role: 'read',
        method: 'get',
        summary: `Shows ${what}`,
        replies: { 200: { description: 'Its text.', content } },
      },
      ({ path, response }) => {
        const { syntax, text } = service.documents.get(kind, path.name);
        response.type(TYPES[syntax][0]).send(text);
      },
    ),
    route(
      {
        ...one,
        id: `put${title}Document`,
        role: 'admin',
        method: 'put',
        summary: `Adds or replaces ${what}, while queries run`,
        query: parameters,
        body: { limit: 'document', content },
        replies: { ...CHANGED, 201: json(change, 'The name is new.') },
      },
      async ({ path, query, request, response }) => {
        const sent = { syntax: syntaxOf(request), text: textOf(request, request.path), graph: query.graph };
        const made = await service.documents.put(kind, path.name, sent, optionsIn(query));
        response.status(made.isNew && !made.effects ? 201 : 200).json(replyTo(made, service));
      },
    ),
    route(
      {
        ...one,
        id: `delete${title}Document`,
        role: 'admin',
        method: 'delete',
        summary: `Retracts ${what}`,
        query: DRY_RUN,
        replies: CHANGED,
      },
      async ({ path, query, response }) =>
        response.json(replyTo(await service.documents.delete(kind, path.name, optionsIn(query)), service)),
    ),
  ];
}

export function documentRoutes(service: Service): Route[] {
  const graph = z.string().optional().describe('The IRI of the graph that takes the facts.');
  return [
    route(
      {
        id: 'getOntology',
        role: 'read',
        method: 'get',
        at: '/ontology',
        summary: "Lists the ontology's documents, and tells which axioms are used",
        replies: { 200: json(ontologyReport, 'The report.') },
      },
      ({ response }) =>
        response.json({
          ...documentsOf(service, 'ontology'),
          ...ontologySummary(service.project, service.ontologyReport),
        }),
    ),
    route(
      {
        id: 'retractAxioms',
        role: 'admin',
        method: 'patch',
        at: '/ontology',
        summary: 'Takes statements out of the document that has them, while queries run',
        query: DRY_RUN,
        body: { limit: 'document', json: RETRACTION },
        replies: CHANGED,
      },
      async ({ query, json: retraction, response }) =>
        response.json(replyTo(await service.documents.retract(retraction, optionsIn(query)), service)),
    ),
    ...routesFor(service, 'ontology', DRY_RUN),
    route(
      {
        id: 'getData',
        role: 'read',
        method: 'get',
        at: '/data',
        summary: 'Lists the documents of static data',
        replies: { 200: json(documents, 'The documents.') },
      },
      ({ response }) => response.json(documentsOf(service, 'data')),
    ),
    ...routesFor(service, 'data', DRY_RUN.extend({ graph })),
  ];
}
