// /sparql: the query operation of the SPARQL 1.1 Protocol.

import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Request, Response } from 'express';
import * as z from 'zod';
import type { GivenGraphs } from '../../languages/sparql/index.js';
import { RESULT_FORMATS, type ResultFormat } from '../../runtime/answers/result-formats.js';
import { TextBuffer } from '../../runtime/answers/text-buffer.js';
import type { Service } from '../../runtime/live/service.js';
import type { OneShot } from '../../runtime/one-shot/one-shots.js';
import { STRIDE } from '../../runtime/work.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { didYouMean } from '../../values/suggest.js';
import { remark } from '../messages.js';
import { HttpError } from '../problems.js';
import { charsetOf, mediaTypeOf, textOf } from '../request.js';
import { route, texts, whenGone, type Route } from '../route.js';
import { binding, names } from '../schemas/common.js';
import { SERVICE_DESCRIPTION } from './service-description.js';

export const SPARQL_PATH = '/sparql';

const FORM = 'application/x-www-form-urlencoded';
const DIRECT = 'application/sparql-query';
const GRAPH_PARAMETERS = ['default-graph-uri', 'named-graph-uri'];
/** Clients limit the size of all headers together. */
const MOST_WARNING_CHARACTERS = 4000;

const graphs = z
  .array(
    z
      .string()
      .regex(/^[^\p{Cc} <>"{}|^`\\]*$/u, { error: ({ input }) => `${JSON.stringify(input)} is not an IRI` })
      .meta({ pattern: undefined }),
  )
  .default([]);

/** Clients add parameters of their own. */
const PARAMETERS = z.looseObject({
  query: z
    .array(z.string())
    .refine(({ length }) => length < 2, 'the request has more than one query')
    .default([])
    .meta({ maxItems: 1 }),
  'default-graph-uri': graphs.describe("In place of the query's FROM."),
  'named-graph-uri': graphs.describe("In place of the query's FROM NAMED."),
  format: z.string().optional().describe('Goes before Accept: json, xml, csv, tsv, spreadsheet, turtle or ntriples.'),
  output: z.string().optional().describe('The same as `format`.'),
});

type Parameters = z.output<typeof PARAMETERS>;

const RESULTS = z
  .object({
    head: z.object({ vars: names.optional() }),
    results: z.object({ bindings: z.array(binding) }).optional(),
    boolean: z.boolean().optional(),
  })
  .meta({ id: 'SparqlResults' });

const REPLIES = {
  200: {
    description: 'The answer. For a GET with no parameters, the service description in Turtle.',
    headers: {
      'Ontide-Version': 'That of the ontology and static data.',
      'Ontide-Warnings': 'A JSON array of Remark, if there are any.',
    },
    content: {
      ...texts(Object.values(RESULT_FORMATS).flatMap((formats) => formats.map(({ types }) => types[0]))),
      'application/sparql-results+json': RESULTS,
    },
  },
};

function updateRefused(): HttpError {
  const hint = 'Push rows to /streams/NAME, and put static facts at /data/NAME.';
  return new HttpError(400, 'unsupported', 'SPARQL Update is not supported', hint);
}

/** Those of the URL and of the body together. */
function parametersIn(request: Request): URLSearchParams {
  const parameters = new URLSearchParams(/\?(.*)/s.exec(request.originalUrl)?.[1]);
  if (request.method !== 'POST') return parameters;
  const type = mediaTypeOf(request);
  if (type === 'application/sparql-update') throw updateRefused();
  if ((charsetOf(request) ?? 'utf-8') !== 'utf-8') {
    throw new HttpError(400, 'invalid', 'the SPARQL protocol allows no charset but UTF-8');
  }
  if (type === DIRECT) return new URLSearchParams([...parameters, ['query', textOf(request)]]);
  if (type === FORM) return new URLSearchParams([...parameters, ...new URLSearchParams(textOf(request))]);
  const message = type === '' ? 'the request has no Content-Type' : `${SPARQL_PATH} does not take ${type}`;
  throw new HttpError(415, 'unsupported', message, `Send the query as ${DIRECT}, or as the field query of ${FORM}.`);
}

function queryIn(parameters: Parameters): string {
  if ('update' in parameters) throw updateRefused();
  if (parameters.query.length > 0) return parameters.query[0];
  const hint = `Send ${SPARQL_PATH}?query=…, or POST the text as ${DIRECT}.`;
  throw new HttpError(400, 'invalid', 'the request has no query', hint);
}

function graphsIn(parameters: Parameters): GivenGraphs | undefined {
  // Leaving out a misspelt graph would change the answer.
  for (const name of Object.keys(parameters)) {
    const hint = GRAPH_PARAMETERS.includes(name) ? undefined : didYouMean(name, GRAPH_PARAMETERS);
    if (hint) throw new HttpError(400, 'invalid', `unknown parameter ${name}`, hint);
  }
  const [defaults, named] = [parameters['default-graph-uri'], parameters['named-graph-uri']].map((values) =>
    values.filter((value) => value !== ''),
  );
  return defaults.length + named.length > 0 ? { defaults, named } : undefined;
}

/** A `format` that names one goes before Accept. */
function negotiate(
  request: Request,
  wanted: string | undefined,
  formats: readonly ResultFormat[],
): [ResultFormat, string] {
  const named = formats.find(({ name, types }) => name === wanted || types.includes(wanted ?? ''));
  if (named) return [named, named.types[0]];
  const offers = formats.flatMap(({ types }) => types);
  // Accept may name the charset, which is then part of what has to match.
  const [type] = String(request.accepts(offers.map((offer) => `${offer};charset=utf-8`))).split(';');
  const format = formats.find(({ types }) => types.includes(type));
  if (format) return [format, type];
  const hint = `It can be given as ${[...new Set(formats.map(({ types }) => types[0]))].join(', ')}.`;
  throw new HttpError(406, 'unsupported', `the answer cannot be given as ${request.get('Accept')}`, hint);
}

/** A JSON array in ASCII, with as many as fit. */
function warningsHeader(warnings: readonly Diagnostic[]): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  let room = MOST_WARNING_CHARACTERS;
  const items = warnings.map((warning) => JSON.stringify(remark(warning)).replace(/[^ -~]/g, escape));
  return `[${items.filter(({ length }) => (room -= length + 1) >= 0).join(',')}]`;
}

async function send(
  response: Response,
  shot: OneShot,
  [format, type]: [ResultFormat, string],
  gone: AbortSignal,
): Promise<void> {
  const { query, version } = shot;
  const writer = format.writer(query.columns);
  const out = new TextBuffer();
  // Until the first part is there, a fault can still have its own status.
  const begin = (): void => {
    response.set({ 'Content-Type': `${type}; charset=utf-8`, 'Ontide-Version': String(version) });
    const warnings = shot.warnings();
    if (warnings.length > 0) response.set('Ontide-Warnings', warningsHeader(warnings));
    response.write(writer.head);
  };
  for await (const { rows } of shot.parts) {
    if (!response.headersSent) begin();
    for (let from = 0; from < rows.size; from += STRIDE) {
      const size = Math.min(STRIDE, rows.size - from);
      writer.rows(out, { size, vectors: rows.vectors.map((vector) => vector.slice(from, from + size)) });
      gone.throwIfAborted();
      await (response.write(Buffer.from(out.take())) ? nextTurn() : once(response, 'drain', { signal: gone }));
    }
  }
  response.end(writer.tail);
}

export function sparqlRoutes(service: Service): Route[] {
  async function answer(parameters: Parameters, request: Request, response: Response): Promise<void> {
    const gone = whenGone(response);
    const shot = service.query(queryIn(parameters), { graphs: graphsIn(parameters), signal: gone });
    const wanted = parameters.format ?? parameters.output;
    const chosen = negotiate(request, wanted, RESULT_FORMATS[shot.query.stages.parsed.form.kind]);
    try {
      await send(response.vary('Accept'), shot, chosen, gone);
    } catch (error) {
      if (gone.aborted) return;
      // A body that breaks off is the only way left to say that it is not whole.
      if (response.headersSent) return void response.destroy();
      if (error instanceof Error && error.name === 'AbortError')
        throw new HttpError(503, 'io', 'the service has stopped');
      const isOutage = error instanceof OntideError && error.code === 'io';
      throw isOutage ? new HttpError(503, 'io', error.message, error.hint) : error;
    }
  }

  const both = {
    at: SPARQL_PATH,
    summary: 'Answers a query once, by the SPARQL 1.1 Protocol',
    query: PARAMETERS,
    parametersIn,
    replies: REPLIES,
  };
  const form = z.object({ ...PARAMETERS.shape, query: z.string() });
  const body = { limit: 'query', isEscaped: true, content: { [DIRECT]: undefined, [FORM]: form } } as const;
  return [
    route({ ...both, id: 'getSparql', role: 'read', method: 'get' }, ({ query, request, response }) =>
      parametersIn(request).size === 0 && request.accepts('text/turtle')
        ? response.vary('Accept').type('text/turtle').send(SERVICE_DESCRIPTION)
        : answer(query, request, response),
    ),
    route({ ...both, id: 'postSparql', role: 'read', method: 'post', body }, ({ query, request, response }) =>
      answer(query, request, response),
    ),
  ];
}
