// HTTP requests: errors from problem documents, and further attempts at those that are safe to repeat.

import type { Endpoint } from './endpoint.js';
import { ClientError } from './errors.js';
import { authorization, type Reply, type Request } from './platform.js';
import type { Problem } from './protocol.js';
import type { Signal } from './types.js';

export interface Call extends Request {
  readonly path: string;
  readonly parameters?: Readonly<Record<string, string | undefined>>;
  readonly signals?: readonly (Signal | undefined)[];
  /** It does no harm twice, and never takes long, so silence counts as a failure too. */
  readonly isRepeatable?: boolean;
  /** It is not sent until this has resolved. */
  readonly after?: Promise<unknown>;
  readonly onRetry?: (cause: ClientError) => void;
}

/** What a proxy says for a server that is away. */
const AWAY = [502, 503, 504];
const TOO_MANY = 429;
/** Seconds, for a Retry-After that is absent or a date, and at most. */
const ASKED_PAUSE = { usual: 1, longest: 60 };
/** A request is repeated for so many timeouts. */
const TIMEOUTS_TRIED = 2;

export async function textOf({ body }: Reply): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of body) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}

export function parsed<Value extends object>(text: string): Value | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? (value as Value) : undefined;
  } catch {
    return undefined;
  }
}

function foreign(endpoint: Endpoint, { status }: Reply): ClientError {
  if (AWAY.includes(status)) return endpoint.unreachable(`a proxy answers with status ${status}`);
  return new ClientError('io', `${endpoint.name} does not answer as Ontide does: status ${status}`, { status });
}

export async function jsonOf<Value extends object>(endpoint: Endpoint, reply: Reply): Promise<Value> {
  const value = parsed<Value>(await textOf(reply));
  if (!value) throw foreign(endpoint, reply);
  return value;
}

export async function refusalIn(endpoint: Endpoint, reply: Reply): Promise<ClientError> {
  const { code, detail, line, column } = await jsonOf<Partial<Problem>>(endpoint, reply);
  if (code === undefined || detail === undefined) return foreign(endpoint, reply);
  return new ClientError(code, detail, { line, column, status: reply.status, isUnreachable: code === 'stopped' });
}

/** Does the work with a controller that any of the signals aborts, and then throws that signal's reason. */
async function under<Result>(
  signals: Call['signals'] = [],
  work: (controller: AbortController) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const check = (): void => {
    for (const signal of signals) if (signal?.aborted) throw signal.reason;
  };
  check();
  for (const signal of signals) signal?.addEventListener('abort', abort);
  try {
    return await work(controller);
  } catch (error) {
    check();
    throw error;
  } finally {
    for (const signal of signals) signal?.removeEventListener('abort', abort);
  }
}

function aborted({ signal }: AbortController): Promise<unknown> {
  return new Promise((resolve) => signal.addEventListener('abort', resolve));
}

async function sleep(millis: number, controller: AbortController): Promise<void> {
  const timer = setTimeout(() => controller.abort(), millis);
  await aborted(controller);
  clearTimeout(timer);
}

/** A failure of `read`, unless it is a ClientError, counts as one of the connection. */
export async function call<Result>(
  endpoint: Endpoint,
  { path, parameters, signals, isRepeatable, after, onRetry, ...request }: Call,
  read: (reply: Reply) => Promise<Result>,
): Promise<Result> {
  const headers = { ...request.headers, ...authorization(endpoint.token) };
  let timeouts = 0;
  let asked = ASKED_PAUSE.usual;
  async function attempt(controller: AbortController): Promise<Result> {
    const timer = isRepeatable ? setTimeout(() => controller.abort(), endpoint.patienceAfter(timeouts)) : undefined;
    try {
      const reply = await endpoint.platform.send(
        endpoint.url(path, parameters),
        { ...request, headers },
        controller.signal,
      );
      endpoint.hasAnswered ||= !AWAY.includes(reply.status);
      if (reply.status === TOO_MANY) asked = Number(reply.header('Retry-After')) || ASKED_PAUSE.usual;
      if (reply.status >= 300) throw await refusalIn(endpoint, reply);
      return await read(reply);
    } catch (error) {
      if (error instanceof ClientError) throw error;
      if (controller.signal.aborted) timeouts++;
      throw endpoint.unreachable(controller.signal.aborted ? 'it does not answer' : (error as Error).message);
    } finally {
      clearTimeout(timer);
    }
  }

  if (after) await under(signals, (controller) => Promise.race([after, aborted(controller)]));
  let deadline: number | undefined;
  for (let failures = 1; ; failures++) {
    try {
      return await under(signals, attempt);
    } catch (error) {
      if (!isRepeatable || !(error instanceof ClientError)) throw error;
      const isBusy = error.status === TOO_MANY;
      if (!isBusy && !error.isUnreachable) throw error;
      // A server that is busy is there, and is waited for as long as it takes.
      deadline = isBusy ? undefined : (deadline ?? Date.now() + TIMEOUTS_TRIED * endpoint.timeout);
      const pause = isBusy
        ? Math.min(asked, ASKED_PAUSE.longest) * (1000 + 500 * Math.random())
        : endpoint.pauseAfter(failures);
      if (pause === undefined || Date.now() > (deadline ?? Infinity)) throw error;
      onRetry?.(error);
      await under(signals, (controller) => sleep(pause, controller));
    }
  }
}
