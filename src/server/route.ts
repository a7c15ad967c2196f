// A route is declared once. Its schemas validate each request before its handler runs, and make the OpenAPI document.

import { Router, type Request, type RequestHandler, type Response } from 'express';
import type * as z from 'zod';
import { parseJson } from '../languages/json.js';
import { groupBy } from '../values/collections.js';
import type { Limited } from '../values/limits.js';
import { passOf } from './access.js';
import { bodyReader, type BodyLimit } from './body-reader.js';
import { allowOnly } from './problems.js';
import { read, readParameters } from './reading.js';
import { bodyOf, queryOf, textOf } from './request.js';
import type { Need } from './tokens.js';

/** By media type. One with no schema is text or bytes. */
export type Content = Readonly<Record<string, z.ZodType | undefined>>;

export interface Reply {
  readonly description: string;
  readonly content?: Content;
  /** What each means, by name. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** What a handler may send for a schema. */
export type Sent<Schema extends z.ZodType> = Frozen<z.input<Schema>>;
type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };

type Parsed<Schema> = Schema extends z.ZodObject ? z.output<Schema> : undefined;
type Fields = z.ZodObject | undefined;

interface Input<Path, Query, Headers, Json> {
  readonly path: Parsed<Path>;
  readonly query: Parsed<Query>;
  readonly headers: Parsed<Headers>;
  readonly json: Parsed<Json>;
  readonly body: Buffer;
  readonly request: Request;
  readonly response: Response;
}

interface Declaration<Path, Query, Headers, Json> {
  readonly id: string;
  readonly method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With parameters as `{name}`. */
  readonly at: string;
  readonly summary: string;
  /** Whose token it takes, if the server has tokens. */
  readonly role: Need;
  readonly path?: Path;
  /** With none, parameters are ignored. */
  readonly query?: Query;
  /** Where the parameters are, if not in the URL alone. */
  readonly parametersIn?: (request: Request) => URLSearchParams;
  readonly headers?: Headers;
  /** `json` is read whatever the Content-Type, and no body counts as an empty object. Other `content` is the handler's. */
  readonly body?: BodyLimit & {
    readonly json?: Json;
    readonly content?: Content;
    readonly isOptional?: true;
    /** Runs before any of it is read. */
    readonly before?: RequestHandler;
  };
  /** By status. Any may be a problem document instead. */
  readonly replies: Readonly<Record<number, Reply>>;
}

export interface Route extends Declaration<Fields, Fields, Fields, Fields> {
  readonly serve: RequestHandler;
}

export function json(schema: z.ZodType, description: string): Reply {
  return { description, content: { 'application/json': schema } };
}

export function texts(types: readonly string[]): Content {
  return Object.fromEntries(types.map((type) => [type, undefined]));
}

const KEYS = { noun: 'key', intro: 'The body may have' };

function jsonIn(text: string): unknown {
  return text.trim() === '' ? {} : parseJson({ name: 'body', text });
}

function headersIn(request: Request, { shape }: z.ZodObject): object {
  return Object.fromEntries(Object.keys(shape).map((name) => [name, request.get(name)]));
}

export function route<
  Path extends Fields = undefined,
  Query extends Fields = undefined,
  Headers extends Fields = undefined,
  Json extends Fields = undefined,
>(
  declaration: Declaration<Path, Query, Headers, Json>,
  handle: (input: Input<Path, Query, Headers, Json>) => unknown,
): Route {
  const { path, query, headers, parametersIn = queryOf } = declaration;
  const schema = declaration.body?.json;
  const serve: RequestHandler = (request, response) => {
    const body = bodyOf(request);
    const parsed = {
      path: path && read(path, request.params, KEYS),
      query: query && readParameters(query, parametersIn(request)),
      headers: headers && read(headers, headersIn(request, headers), KEYS),
      json: schema && read(schema, jsonIn(textOf(request)), KEYS),
    };
    return handle({ ...parsed, body, request, response } as Input<Path, Query, Headers, Json>);
  };
  return { ...declaration, serve };
}

/** It comes first, so that no body is read for a stranger. */
function demanding(role: Need): RequestHandler {
  return (request, _, next) => {
    passOf(request).demand(role);
    next();
  };
}

export function routerOf(routes: readonly Route[], within: Limited): Router {
  const router = Router();
  for (const [at, group] of groupBy(routes, (each) => each.at)) {
    const methods = router.route(at.replace(/\{(\w+)\}/g, ':$1'));
    for (const { method, role, body, serve } of group) {
      methods[method](demanding(role), body?.before ?? [], body ? bodyReader(body, within) : [], serve);
    }
    methods.all(allowOnly(...group.map(({ method }) => method.toUpperCase())));
  }
  return router;
}

/** For work that is of no use once the client has gone. */
export function whenGone(response: Response): AbortSignal {
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  return gone.signal;
}
