// Two ways into a live service: the library, and HTTP with a WebSocket that takes changes.

import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { WebSocket } from 'ws';
import { Ontide, OntideError, type SubscribeOptions } from '../../src/index.js';
import { Service } from '../../src/runtime/live/service.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { listen } from '../../src/server/server.js';
import { sourceNamed } from '../reference/mapping.js';
import type { Answer, Scenario, Solution } from '../reference/scenario.js';
import { type JsonTerm, fromJson, isoTime } from '../reference/terms.js';
import { answerOf, microsecondsOf } from './answers.js';
import { trigText } from './files.js';
import type { Change } from './generate/changes.js';
import type { Push } from './generate/pushes.js';
import { pushable } from './live.js';

export interface VersionedAnswer extends Answer {
  readonly version?: number;
}

export interface Door {
  push(push: Push): Promise<unknown>;
  /** With no text, it deletes. Gives the version in force, or nothing if the change is refused. */
  change(
    document: Pick<Change, 'kind' | 'name'>,
    text: string | undefined,
    dryRun: boolean,
  ): Promise<number | undefined>;
  /** The function gives the answers once the service has settled, and ends the subscription. */
  subscribe(request: SubscribeOptions): Promise<() => Promise<VersionedAnswer[]>>;
  settled(): Promise<void>;
  close(): Promise<void>;
}

export async function library(folder: string, scenario: Scenario): Promise<Door> {
  const ontide = await Ontide.open(folder);
  return {
    push: (push) =>
      ontide.push(push.stream, pushable(scenario, push), {
        watermark: push.watermark === undefined ? undefined : isoTime(push.watermark),
      }),
    async change({ kind, name }, text, dryRun) {
      const noun = kind === 'data' ? 'Data' : 'Ontology';
      try {
        const report =
          text === undefined ? ontide[`delete${noun}`](name) : ontide[`put${noun}`](name, text, { dryRun });
        return (await report).version;
      } catch (error) {
        if (error instanceof OntideError) return undefined;
        throw error;
      }
    },
    async subscribe(request) {
      const subscription = await ontide.subscribe(request);
      return async () => {
        subscription.close();
        const answers: VersionedAnswer[] = [];
        for await (const answer of subscription) answers.push({ ...answerOf(answer), version: answer.version });
        return answers;
      };
    },
    settled: () => ontide.settled(),
    close: () => ontide.close(),
  };
}

type Bindings = Record<string, JsonTerm>[];

interface Message extends Partial<Record<'bindings' | 'added' | 'removed', Bindings>> {
  readonly type: string;
  readonly time: string;
  readonly version: number;
}

/** What a client holds after each message, if it applies the changes to the snapshot. */
function addedUp(messages: readonly Message[]): VersionedAnswer[] {
  const held: Solution[] = [];
  const solutionOf = (binding: Bindings[number]): Solution =>
    Object.fromEntries(Object.entries(binding).map(([name, term]) => [`?${name}`, fromJson(term)]));
  const news = messages.filter(({ type }) => !['subscribed', 'progress'].includes(type));
  return news.map((message, index) => {
    const { type, time, version, bindings = [], added = [], removed = [] } = message;
    if (type !== (index === 0 ? 'results' : 'changes')) throw new Error(`Unexpected: ${JSON.stringify(message)}`);
    for (const solution of removed.map(solutionOf)) {
      const at = held.findIndex((other) => isDeepStrictEqual(other, solution));
      if (at < 0) throw new Error(`At ${time}, ${JSON.stringify(solution)} is removed but was never given`);
      held.splice(at, 1);
    }
    held.push(...[...bindings, ...added].map(solutionOf));
    return { time: microsecondsOf(time), version, solutions: [...held] };
  });
}

export async function server(folder: string, scenario: Scenario): Promise<Door> {
  const faults: unknown[] = [];
  const onFault = (error: unknown): void => void faults.push(error);
  const service = await Service.open(await loadProject(folder), { onFault });
  const listening = await listen(service, { port: 0, host: '127.0.0.1', onFault });
  await service.start();
  const socket = new WebSocket(`${listening.url.replace('http', 'ws')}/ws`);
  const messages: Message[] = [];
  socket.on('message', (data: Buffer) => messages.push(JSON.parse(data.toString()) as Message));
  await once(socket, 'open');

  const send = async (method: string, path: string, type: string, body?: string): Promise<{ version?: number }> => {
    const response = await fetch(`${listening.url}/${path}`, { method, body, headers: { 'Content-Type': type } });
    const reply = await response.text();
    if (response.ok) return JSON.parse(reply) as { version?: number };
    if (method === 'POST' || response.status >= 500) throw new Error(`${method} /${path} gave ${reply}`);
    return {};
  };
  return {
    push({ stream, rows, watermark }) {
      const path = `streams/${stream}${watermark === undefined ? '' : `?watermark=${isoTime(watermark)}`}`;
      return sourceNamed(scenario, stream).format === 'trig'
        ? send('POST', path, 'application/trig', trigText(rows))
        : send('POST', path, 'application/json', JSON.stringify(rows));
    },
    async change({ kind, name }, text, dryRun) {
      const path = `${kind}/${name}${dryRun ? '?dry-run' : ''}`;
      return (await send(text === undefined ? 'DELETE' : 'PUT', path, 'text/turtle', text)).version;
    },
    async subscribe(request) {
      socket.send(JSON.stringify({ type: 'subscribe', id: 'a', mode: 'changes', ...request }));
      await once(socket, 'message');
      return async () => {
        // The pong comes after all that was sent before it.
        socket.ping();
        await once(socket, 'pong');
        return addedUp(messages);
      };
    },
    settled: () => service.settled(),
    async close() {
      socket.terminate();
      await service.close();
      await listening.close();
      if (faults.length > 0) throw faults[0];
    },
  };
}
