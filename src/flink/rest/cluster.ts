// A Flink cluster, through its JobManager's REST API.

import { unescape } from 'node:querystring';
import { randomBytes } from 'node:crypto';
import { basename } from 'node:path/posix';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { OntideError } from '../../values/errors.js';
import { submittedSql, type Script } from '../script.js';
import { innermostCause } from './java-fault.js';
import { LAUNCHER_CLASS, launcherJar, MOST_STATEMENTS } from './launcher.js';
import { homeOnClassPath, NEEDED_OPTION, submitLocally } from './local-client.js';

const OVERVIEW = z.object({
  'flink-version': z.string(),
  taskmanagers: z.number(),
  'slots-available': z.number(),
});
const JOBS = z.object({
  jobs: z.array(z.object({ jid: z.string(), name: z.string(), state: z.string(), 'start-time': z.number() })),
});
const STATUS = z.object({ status: z.string() });
const DETAILS = z.object({ vertices: z.array(STATUS) });
const UPLOAD = z.object({ filename: z.string() });
const EXCEPTIONS = z.object({ exceptionHistory: z.object({ entries: z.array(z.object({ stacktrace: z.string() })) }) });
const ENVIRONMENT = z.object({ classpath: z.array(z.string()) });
const ERRORS = z.object({ errors: z.array(z.string()) });

const REPLY_PATIENCE_MS = 30_000;
/** The JobManager plans the SQL before it replies. Node's fetch waits for 300 seconds at most. */
const SUBMIT_PATIENCE_MS = 290_000;
const POLL_MS = 200;
const ENDED = new Set(['finished', 'failed', 'canceled']);

interface Lack {
  readonly what: string;
  readonly remedy: string;
}

const TAKES_NO_JARS: Lack = { what: 'takes no jobs over HTTP', remedy: 'Set web.submit.enable to true there.' };
const RUNS_NO_JARS: Lack = { what: 'cannot run a jar', remedy: `Start its Java with ${NEEDED_OPTION}.` };
/** The first attempt says the one, and later ones the other. */
const CLOSED_MODULE = /does not \\?"opens java\.util|Could not initialize class [\w.]+ExecutionContextEnvironment/;

export interface ClusterJob {
  readonly id: string;
  readonly name: string;
  /** Flink's name for it, in lower case: `running`, `restarting`, `finished`, `failed`, `canceled` and others. */
  readonly state: string;
  /** In milliseconds since the epoch. */
  readonly started: number;
}

export interface ClusterOverview {
  readonly version: string;
  readonly taskManagers: number;
  readonly freeSlots: number;
}

export function hasEnded(state: string): boolean {
  return ENDED.has(state);
}

/** Choosing the id beforehand lets a job be recorded before it is submitted. */
export function newJobId(): string {
  return randomBytes(16).toString('hex');
}

export class Cluster {
  /** With no login, and no slash at its end. */
  readonly url: string;
  readonly #headers: Readonly<Record<string, string>>;

  /** A login in the URL is for a proxy in front of the JobManager. */
  constructor(address: string) {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) {
      const hint = "Give the address of the JobManager's web page, as in http://localhost:8081.";
      throw new OntideError('invalid', `${address} is not an http:// or https:// URL`, undefined, hint);
    }
    const login = `${unescape(url.username)}:${unescape(url.password)}`;
    this.#headers = url.username ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : {};
    this.url = url.origin + url.pathname.replace(/\/+$/, '');
  }

  async overview(): Promise<ClusterOverview> {
    const reply = await this.#read(OVERVIEW, '/overview');
    return { version: reply['flink-version'], taskManagers: reply.taskmanagers, freeSlots: reply['slots-available'] };
  }

  /** Newest first. The cluster forgets a job some time after it has ended. */
  async jobs(): Promise<ClusterJob[]> {
    const { jobs } = await this.#read(JOBS, '/jobs/overview');
    return jobs
      .map((job) => ({ id: job.jid, name: job.name, state: job.state.toLowerCase(), started: job['start-time'] }))
      .sort((a, b) => b.started - a.started);
  }

  /** Undefined if the cluster knows no such job. */
  async state(id: string): Promise<string | undefined> {
    const response = await this.#send(`/jobs/${id}/status`);
    if (response.status !== 404) return (await this.#parse(STATUS, response)).status.toLowerCase();
    if (!ERRORS.safeParse(await response.json().catch(() => undefined)).success) throw this.#notFlink(response);
    return undefined;
  }

  /** A job is `running` while it waits for slots, too. */
  async hasStarted(id: string): Promise<boolean> {
    const { vertices } = await this.#read(DETAILS, `/jobs/${id}`);
    return vertices.every(({ status }) => status === 'RUNNING' || status === 'FINISHED');
  }

  pageOf(id: string): string {
    return `${this.url}/#/job/running/${id}/overview`;
  }

  /** Why the job last failed or restarted, if it has. */
  async failure(id: string): Promise<string | undefined> {
    const { exceptionHistory } = await this.#read(EXCEPTIONS, `/jobs/${id}/exceptions?maxExceptions=1`);
    return exceptionHistory.entries.map(({ stacktrace }) => innermostCause(stacktrace)).at(0);
  }

  /** Returns when the cluster has taken the job. */
  async submit(script: Script, id = newJobId()): Promise<string> {
    const { length } = script.statements;
    if (length > MOST_STATEMENTS) {
      throw new OntideError('limit', `a job has at most ${MOST_STATEMENTS} statements, not ${length}`);
    }
    const lack = await this.#runThere(script, id);
    if (!lack) return id;
    const url = new URL(this.url);
    // Flink's client knows nothing of a proxy.
    const isDirect = url.protocol === 'http:' && url.pathname === '/' && !this.#headers.authorization;
    const home = isDirect && (process.env.FLINK_HOME || (await this.#homeHere(url)));
    if (!home) {
      const local = isDirect
        ? " Or set FLINK_HOME to the folder with Flink's jars, to submit with Java from here."
        : '';
      const hint = `${lack.remedy}${local} Or give the script of --dry-run to Flink's SQL client.`;
      throw new OntideError('io', `the JobManager at ${this.url} ${lack.what}`, undefined, hint);
    }
    await submitLocally(home, url, script, id);
    return id;
  }

  /** Returns when the job has ended, or at once if it had or is not known. */
  async cancel(id: string): Promise<void> {
    const isOver = async (): Promise<boolean> => hasEnded((await this.state(id)) ?? 'canceled');
    if (await isOver()) return;
    const response = await this.#send(`/jobs/${id}?mode=cancel`, { method: 'PATCH' });
    // It may have ended meanwhile.
    if (!response.ok && !(await isOver())) await this.#parse(z.unknown(), response, 'did not cancel the job');
    while (!(await isOver())) await sleep(POLL_MS);
  }

  /** Has the JobManager plan the SQL, unless it runs no jars. */
  async #runThere(script: Script, id: string): Promise<Lack | undefined> {
    const form = new FormData();
    form.set('jarfile', new Blob([launcherJar(script.statements.length)]), 'ontide.jar');
    const upload = await this.#send('/jars/upload', { method: 'POST', body: form });
    if (upload.status === 404) {
      await this.overview();
      return TAKES_NO_JARS;
    }
    const jar = encodeURIComponent(basename((await this.#parse(UPLOAD, upload)).filename.replaceAll('\\', '/')));
    const body = JSON.stringify({
      entryClass: LAUNCHER_CLASS,
      programArgsList: submittedSql(script),
      flinkConfiguration: script.settings,
      jobId: id,
    });
    try {
      const response = await this.#send(`/jars/${jar}/run`, { method: 'POST', body }, SUBMIT_PATIENCE_MS);
      if (!response.ok && CLOSED_MODULE.test(await response.clone().text())) return RUNS_NO_JARS;
      await this.#parse(z.object({ jobid: z.string() }), response, 'did not take the job');
      return undefined;
    } finally {
      // The job has a copy of its own, and a jar that stays does no harm.
      await this.#send(`/jars/${jar}`, { method: 'DELETE' }).catch(() => undefined);
    }
  }

  async #homeHere({ hostname }: URL): Promise<string | undefined> {
    if (!/^(localhost|127(\.\d+){3}|\[::1])$/.test(hostname)) return undefined;
    const environment = await this.#read(ENVIRONMENT, '/jobmanager/environment').catch(() => undefined);
    return homeOnClassPath(environment?.classpath ?? []);
  }

  async #read<T>(shape: z.ZodType<T>, path: string): Promise<T> {
    return this.#parse(shape, await this.#send(path));
  }

  async #send(path: string, request: RequestInit = {}, patience = REPLY_PATIENCE_MS): Promise<Response> {
    try {
      return await fetch(this.url + path, {
        ...request,
        headers: this.#headers,
        signal: AbortSignal.timeout(patience),
      });
    } catch (error) {
      const { name, cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
      if (name === 'TimeoutError') {
        const hint = 'It may be planning a large job, and still start it. See --list, and --stop with --job.';
        throw new OntideError('io', `Flink at ${this.url} did not reply in ${patience / 1000} s`, undefined, hint);
      }
      const reason = cause?.code ?? cause?.message ?? message;
      throw new OntideError('io', `cannot reach Flink at ${this.url}: ${reason}`);
    }
  }

  async #parse<T>(shape: z.ZodType<T>, response: Response, failure = 'refused a request'): Promise<T> {
    const reply: unknown = await response.json().catch(() => undefined);
    const parsed = shape.safeParse(reply);
    if (response.ok && parsed.success) return parsed.data;
    const errors = response.status === 404 ? undefined : ERRORS.safeParse(reply).data?.errors;
    if (!errors) throw this.#notFlink(response);
    throw new OntideError('io', `Flink at ${this.url} ${failure}: ${innermostCause(errors.join('\n'))}`);
  }

  #notFlink({ status }: Response): OntideError {
    if (status === 401 || status === 403) return new OntideError('io', `${this.url} refused the login (${status})`);
    const hint = "Give the address of the JobManager's web page, whose port is 8081 by default.";
    return new OntideError('io', `${this.url} does not answer as a Flink JobManager (${status})`, undefined, hint);
  }
}
