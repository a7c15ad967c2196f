// Which evaluations run in a live service, which streams each reads, and which output it writes.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Intake } from '../../intake/intake.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import type { OutputStream } from '../streams/output-stream.js';
import type { Ending } from '../subscribers/subscriber.js';

export interface Output {
  readonly stream: OutputStream;
  readonly writer: Evaluation;
  /** For its readers, once they have been fed the last of it. */
  ending?: Ending;
}

export class Graph {
  readonly #intakes: readonly Intake[];
  readonly #unread: readonly string[];
  readonly #running = new Set<Evaluation>();
  /** By stream. A list is replaced, never changed, since a reader may fail while they are being fed. */
  readonly #readers = new Map<string, readonly Evaluation[]>();
  readonly #outputs = new Map<string, Output>();

  /** `unread` names the streams that only a cluster reads. */
  constructor(intakes: readonly Intake[], unread: readonly string[]) {
    this.#intakes = intakes;
    this.#unread = unread;
  }

  /** The same as `all`, but not a copy. */
  get running(): Iterable<Evaluation> {
    return this.#running;
  }

  get all(): Evaluation[] {
    return [...this.#running];
  }

  get outputs(): OutputStream[] {
    return [...this.#outputs.values()].map(({ stream }) => stream);
  }

  output(name: string): OutputStream | undefined {
    return this.#outputs.get(name)?.stream;
  }

  readersOf(stream: string): readonly Evaluation[] {
    return this.#readers.get(stream) ?? [];
  }

  /** The evaluations whose outputs the query reads, itself or through others. */
  upstreamOf(query: CompiledQuery): Evaluation[] {
    const found = new Set<Evaluation>();
    const visit = ({ program }: CompiledQuery): void => {
      for (const name of program.derived) {
        const writer = this.#outputs.get(name)?.writer;
        // One that has stopped may have lost what it read, and another query have taken that name.
        if (!writer || found.has(writer)) continue;
        found.add(writer);
        visit(writer.query);
      }
    };
    visit(query);
    return [...found];
  }

  /** The project's streams that the query reads, itself or through others. */
  sourcesOf(query: CompiledQuery): Intake[] {
    const queries = [query, ...this.upstreamOf(query).map((evaluation) => evaluation.query)];
    return this.#intakes.filter(({ name }) => queries.some(({ streams }) => streams.includes(name)));
  }

  /** The streams that keep the engine from answering the query, since only a cluster reads them. */
  unreadBy({ streams, program }: CompiledQuery, seen: readonly Evaluation[] = []): string[] {
    const writers = program.derived.flatMap((name) => this.#outputs.get(name)?.writer ?? []);
    const upstream = writers
      .filter((writer) => !writer.timeline.era.job && !seen.includes(writer))
      .flatMap((writer) => this.unreadBy(writer.query, [...seen, writer]));
    return [...new Set([...streams.filter((name) => this.#unread.includes(name)), ...upstream])];
  }

  /** Whether it has given all its complete instants. */
  isUpToDate(evaluation: Evaluation): boolean {
    const isIdle = ({ isDrained, ending, ledger }: Evaluation): boolean =>
      (isDrained && ledger?.isFlushed !== false) || ending !== undefined;
    return [evaluation, ...this.upstreamOf(evaluation.query)].every(isIdle);
  }

  /** The same as `output`, with its writer. */
  written(name: string): Output | undefined {
    return this.#outputs.get(name);
  }

  add(evaluation: Evaluation, streams: readonly { readonly name: string }[]): void {
    for (const { name } of streams) this.#readers.set(name, [...this.readersOf(name), evaluation]);
    this.#running.add(evaluation);
  }

  /** False if it was not there. */
  remove(evaluation: Evaluation): boolean {
    if (!this.#running.delete(evaluation)) return false;
    for (const stream of evaluation.query.streams) {
      const others = this.readersOf(stream).filter((reader) => reader !== evaluation);
      if (others.length > 0) this.#readers.set(stream, others);
      else this.#readers.delete(stream);
    }
    return true;
  }

  setOutput(output: Output): void {
    this.#outputs.set(output.stream.name, output);
  }

  removeOutput(name: string): boolean {
    return this.#outputs.delete(name);
  }
}
