// A client: subscriptions go over its socket, and all else by HTTP.

import type { Endpoint } from './endpoint.js';
import { ClientError } from './errors.js';
import { Link } from './link.js';
import type { Answer, Binding, ChangeReport, Changes, Mode, Receipt, Remark, Subscribe } from './protocol.js';
import type { Mend, RejectedRow, Resent } from './protocol.js';
import { call, jsonOf, textOf, type Call } from './requests.js';
import { bodyOf, pathOf, pushCall, queryCall, warningsIn, watermarkCall } from './routes.js';
import { Follower } from './subscription.js';
import { timeText } from './times.js';
import type { Abortable, ChangeOptions, Client, ClientOptions, ConnectionState, MonitorOptions } from './types.js';
import type { PushOptions, QueryResult, SubscribeOptions, Subscription } from './types.js';

/** Far above what the server takes as a query, and below the message for which it would close the socket. */
const LONGEST_REQUEST = 16 << 20;

/** As in the library. */
const UNNAMED = 'query';

const BOOLEAN = 'http://www.w3.org/2001/XMLSchema#boolean';

type Results = { head: { vars: string[] }; results: { bindings: Binding[] } } | { boolean: boolean };

function tableOf(results: Results): Pick<QueryResult, 'vars' | 'bindings'> {
  if (!('boolean' in results)) return { vars: results.head.vars, bindings: results.results.bindings };
  const value = String(results.boolean);
  return { vars: ['boolean'], bindings: [{ boolean: { type: 'literal', value, datatype: BOOLEAN } }] };
}

export class RemoteClient implements Client {
  readonly #endpoint: Endpoint;
  readonly #link: Link;
  readonly #followers = new Set<Follower>();
  /** One for each request, since Node warns of a signal with many listeners. */
  readonly #requests = new Set<AbortController>();
  /** By stream, when all that has been sent to it is over. */
  readonly #turns = new Map<string, Promise<unknown>>();
  #closed: ClientError | undefined;

  constructor(endpoint: Endpoint, { onState }: ClientOptions = {}) {
    this.#endpoint = endpoint;
    this.#link = new Link(endpoint, onState);
  }

  get state(): ConnectionState {
    return this.#link.state;
  }

  subscribe(options: SubscribeOptions & { readonly mode?: 'results' }): Promise<Subscription>;
  subscribe(options: SubscribeOptions & { readonly mode?: Mode }): Promise<Subscription<Answer | Changes>>;
  async subscribe(options: SubscribeOptions & { readonly mode?: Mode }): Promise<Subscription<Answer | Changes>> {
    if (this.#closed) throw this.#closed;
    if (options.signal?.aborted) throw options.signal.reason;
    const { query, text, on, origin, ...rest } = options as Pick<Subscribe, 'query' | 'text' | 'name'> & MonitorOptions;
    const name = rest.name ?? (text === undefined ? undefined : UNNAMED);
    const times = { origin: timeText<undefined>(origin), after: timeText<undefined>(options.after) };
    const request: Subscribe = { type: 'subscribe', query, text, name, on, ...times, mode: options.mode };
    if (JSON.stringify(request).length > LONGEST_REQUEST) throw new ClientError('limit', 'the query is too long');
    const follower: Follower = new Follower(this.#link, request, options, () => this.#followers.delete(follower));
    this.#followers.add(follower);
    return follower.begun;
  }

  async push(stream: string, rows: readonly object[], options: PushOptions = {}): Promise<Receipt> {
    return this.#inTurn(stream, pushCall(stream, bodyOf(rows), options), options);
  }

  async watermark(stream: string, time: string | Date, options: Abortable = {}): Promise<void> {
    await this.#inTurn(stream, watermarkCall(stream, time), options);
  }

  async rejected(stream: string, options: Abortable = {}): Promise<RejectedRow[]> {
    return this.#json({ method: 'GET', path: `${pathOf('streams', stream)}/rejected`, isRepeatable: true }, options);
  }

  async resend(stream: string, rows?: readonly Mend[], options: Abortable = {}): Promise<Resent[]> {
    const path = `${pathOf('streams', stream)}/rejected/resend`;
    const body = JSON.stringify({ rows: rows?.map(({ id, text }) => ({ id, text })) });
    const headers = { 'Content-Type': 'application/json' };
    return this.#inTurn(stream, { method: 'POST', path, headers, body, isRepeatable: true }, options);
  }

  async dismiss(stream: string, ids?: readonly number[], options: Abortable = {}): Promise<number> {
    const request = {
      method: 'DELETE',
      path: `${pathOf('streams', stream)}/rejected`,
      parameters: { ids: ids?.join() },
    };
    return (await this.#inTurn<{ dismissed: number }>(stream, request, options)).dismissed;
  }

  query(text: string, options: Abortable = {}): Promise<QueryResult> {
    return this.#call(queryCall(text, 'application/sparql-results+json'), options, async (reply) => ({
      ...tableOf(await jsonOf<Results>(this.#endpoint, reply)),
      version: Number(reply.header('Ontide-Version')),
      warnings: warningsIn(reply),
    }));
  }

  async register(
    name: string,
    text: string,
    options: MonitorOptions & Abortable = {},
  ): Promise<{ vars: string[]; warnings: Remark[] }> {
    const parameters = { on: options.on, origin: timeText<undefined>(options.origin) };
    const request = { method: 'PUT', path: pathOf('queries', name), parameters, body: text };
    const { vars, warnings } = await this.#json<{ vars: string[]; warnings: Remark[] }>(request, options);
    return { vars, warnings };
  }

  async remove(name: string, options: Abortable = {}): Promise<void> {
    await this.#call({ method: 'DELETE', path: pathOf('queries', name) }, options, textOf);
  }

  putOntology(name: string, text: string, options?: ChangeOptions): Promise<ChangeReport> {
    return this.#change('ontology', name, { method: 'PUT', body: text }, options);
  }

  deleteOntology(name: string, options?: ChangeOptions): Promise<ChangeReport> {
    return this.#change('ontology', name, { method: 'DELETE' }, options);
  }

  putData(name: string, text: string, options?: ChangeOptions & { readonly graph?: string }): Promise<ChangeReport> {
    return this.#change('data', name, { method: 'PUT', body: text, parameters: { graph: options?.graph } }, options);
  }

  deleteData(name: string, options?: ChangeOptions): Promise<ChangeReport> {
    return this.#change('data', name, { method: 'DELETE' }, options);
  }

  close(): void {
    this.#closed ??= new ClientError('stopped', 'the client has been closed');
    for (const follower of this.#followers) follower.close();
    for (const request of this.#requests) request.abort(this.#closed);
  }

  async #change(
    kind: string,
    name: string,
    request: Omit<Call, 'path'>,
    options: ChangeOptions = {},
  ): Promise<ChangeReport> {
    const parameters = { ...request.parameters, 'dry-run': options.dryRun ? 'true' : undefined };
    return this.#json({ ...request, path: pathOf(kind, name), parameters }, options);
  }

  /** A push that overtook an earlier one would make its rows late. */
  #inTurn<Result extends object>(stream: string, request: Call, options: Abortable): Promise<Result> {
    const after = this.#turns.get(stream);
    const result = this.#json<Result>({ ...request, after }, options);
    const over = Promise.allSettled([after, result]).then(() => {
      if (this.#turns.get(stream) === over) this.#turns.delete(stream);
    });
    this.#turns.set(stream, over);
    return result;
  }

  #json<Result extends object>(request: Call, options: Abortable): Promise<Result> {
    return this.#call(request, options, (reply) => jsonOf<Result>(this.#endpoint, reply));
  }

  async #call<Result>(request: Call, { signal }: Abortable, read: Parameters<typeof call<Result>>[2]): Promise<Result> {
    if (this.#closed) throw this.#closed;
    const own = new AbortController();
    this.#requests.add(own);
    try {
      return await call(this.#endpoint, { ...request, signals: [signal, own.signal] }, read);
    } finally {
      this.#requests.delete(own);
    }
  }
}
