// /sparql: the query operation of the SPARQL 1.1 Protocol.

import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { raw, Router, type Request, type Response } from 'express';
import type { GivenGraphs } from '../languages/sparql/index.js';
import { RESULT_FORMATS, type ResultFormat } from '../runtime/answers/result-formats.js';
import { TextBuffer } from '../runtime/answers/text-buffer.js';
import type { Service } from '../runtime/live/service.js';
import type { OneShot } from '../runtime/one-shot/one-shots.js';
import { STRIDE } from '../runtime/work.js';
import { OntideError, type Diagnostic } from '../values/errors.js';
import { didYouMean } from '../values/suggest.js';
import { MOST_QUERY_BYTES } from './limits.js';
import { remark } from './messages.js';
import { allowOnly, bodyOf, HttpError, mediaTypeOf } from './problems.js';

export const SPARQL_PATH = '/sparql';

const FORM = 'application/x-www-form-urlencoded';
const DIRECT = 'application/sparql-query';
const GRAPH_PARAMETERS = { defaults: 'default-graph-uri', named: 'named-graph-uri' };
/** Clients limit the size of all headers together. */
const MOST_WARNING_CHARACTERS = 4000;

function updateRefused(): HttpError {
  const hint = 'Push rows to /streams/NAME, and put static facts at /data/NAME.';
  return new HttpError(400, 'unsupported', 'SPARQL Update is not supported', hint);
}

function bodyText(request: Request): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bodyOf(request));
  } catch {
    throw new HttpError(400, 'invalid', 'the body is not UTF-8');
  }
}

/** Those of the URL and of the body together. */
function parametersIn(request: Request): URLSearchParams {
  const parameters = new URLSearchParams(/\?(.*)/s.exec(request.originalUrl)?.[1]);
  if (request.method !== 'POST') return parameters;
  const type = mediaTypeOf(request);
  if (type === 'application/sparql-update') throw updateRefused();
  if (type === DIRECT) return new URLSearchParams([...parameters, ['query', bodyText(request)]]);
  if (type === FORM) return new URLSearchParams([...parameters, ...new URLSearchParams(bodyText(request))]);
  const message = type === '' ? 'the request has no Content-Type' : `${SPARQL_PATH} does not take ${type}`;
  throw new HttpError(415, 'unsupported', message, `Send the query as ${DIRECT}, or as the field query of ${FORM}.`);
}

function queryIn(parameters: URLSearchParams): string {
  if (parameters.has('update')) throw updateRefused();
  const texts = parameters.getAll('query');
  if (texts.length === 1) return texts[0];
  if (texts.length > 1) throw new HttpError(400, 'invalid', 'the request has more than one query');
  const hint = `Send ${SPARQL_PATH}?query=…, or POST the text as ${DIRECT}.`;
  throw new HttpError(400, 'invalid', 'the request has no query', hint);
}

function graphsIn(parameters: URLSearchParams): GivenGraphs | undefined {
  const known = Object.values(GRAPH_PARAMETERS);
  // Clients add parameters of their own, but leaving out a misspelt graph would change the answer.
  for (const name of parameters.keys()) {
    const hint = known.includes(name) ? undefined : didYouMean(name, known);
    if (hint) throw new HttpError(400, 'invalid', `unknown parameter ${name}`, hint);
  }
  const [defaults, named] = known.map((name) => parameters.getAll(name).filter((value) => value !== ''));
  const faulty = [...defaults, ...named].find((value) => /[\p{Cc} <>"{}|^`\\]/u.test(value));
  if (faulty !== undefined) throw new HttpError(400, 'invalid', `${JSON.stringify(faulty)} is not an IRI`);
  return defaults.length + named.length > 0 ? { defaults, named } : undefined;
}

/** A `format` that names one goes before Accept. */
function negotiate(request: Request, wanted: string | null, formats: readonly ResultFormat[]): [ResultFormat, string] {
  const named = formats.find(({ name, types }) => name === wanted || types.includes(wanted ?? ''));
  if (named) return [named, named.types[0]];
  const offers = formats.flatMap(({ types }) => types);
  // Accept may name the charset, which is then part of what has to match.
  const [type] = String(request.accepts(offers.map((offer) => `${offer};charset=utf-8`))).split(';');
  const format = formats.find(({ types }) => types.includes(type));
  if (format) return [format, type];
  const hint = `It can be given as ${formats.map(({ types }) => types[0]).join(', ')}.`;
  throw new HttpError(406, 'unsupported', `the answer cannot be given as ${request.get('Accept')}`, hint);
}

/** A JSON array in ASCII, with as many as fit. */
function warningsHeader(warnings: readonly Diagnostic[]): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  let room = MOST_WARNING_CHARACTERS;
  const texts = warnings.map((warning) => JSON.stringify(remark(warning)).replace(/[^ -~]/g, escape));
  return `[${texts.filter(({ length }) => (room -= length + 1) >= 0).join(',')}]`;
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

export function sparqlRoute(service: Service): Router {
  async function answer(request: Request, response: Response): Promise<void> {
    const parameters = parametersIn(request);
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const shot = service.query(queryIn(parameters), { graphs: graphsIn(parameters), signal: gone.signal });
    const wanted = parameters.get('format') ?? parameters.get('output');
    const chosen = negotiate(request, wanted, RESULT_FORMATS[shot.query.stages.parsed.form.kind]);
    try {
      await send(response.vary('Accept'), shot, chosen, gone.signal);
    } catch (error) {
      if (gone.signal.aborted) return;
      // A body that breaks off is the only way left to say that it is not whole.
      if (response.headersSent) return void response.destroy();
      if (error instanceof Error && error.name === 'AbortError')
        throw new HttpError(503, 'io', 'the service has stopped');
      const isOutage = error instanceof OntideError && error.code === 'io';
      throw isOutage ? new HttpError(503, 'io', error.message, error.hint) : error;
    }
  }

  const router = Router();
  router
    .route(SPARQL_PATH)
    .get(answer)
    .post(raw({ type: () => true, limit: 3 * MOST_QUERY_BYTES }), answer)
    .all(allowOnly('GET', 'POST'));
  return router;
}
