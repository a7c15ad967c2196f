// A job's messages in a Kafka topic: JSON objects, of which the link gives only those that are committed.

import { reasonAt } from '../../sources/address.js';
import type { Fetched, PartitionId } from '../../sources/brokers/kafka-link.js';
import { KafkaLink, nameOf } from '../../sources/brokers/kafka-link.js';
import { OntideError } from '../../values/errors.js';
import type { Complete, Origin, SinkRecord, Wanted } from './assembler.js';
import { faultAt, markOf, rowOf } from './assembler.js';
import type { Found, Stretch } from './gather.js';
import { gather } from './gather.js';
import type { KafkaSink } from './sink.js';
import type { Following } from './vigil.js';

/** Only offsets that are known to be there are asked for, so the broker has no cause to wait. */
const FETCH_WAIT_MS = 100;
/** A stretch of offsets that is cheaper to read than to search. */
const FEW_OFFSETS = 1024;

type Fields = Readonly<Record<string, unknown>>;

function parseFields(payload: Buffer): Fields | undefined {
  try {
    return (JSON.parse(payload.toString()) as Fields | null) ?? undefined;
  } catch {
    return undefined;
  }
}

class Topic {
  readonly #sink: KafkaSink;
  readonly #wanted: Wanted;
  readonly #link: KafkaLink;
  /** By partition, the offset up to which its messages have been found. */
  readonly #ends = new Map<number, number>();

  constructor(sink: KafkaSink, wanted: Wanted, link: KafkaLink) {
    this.#sink = sink;
    this.#wanted = wanted;
    this.#link = link;
  }

  readonly look = async (): Promise<Found[]> => {
    const found: Found[] = [];
    for (const part of await this.#link.partitionsOf([this.#sink.topic])) {
      const [begin, end] = await this.#link.extentOf(part);
      const known = this.#ends.get(part.partition);
      const from = known ?? (await this.#likelyStart(part, begin, end));
      const lane = nameOf(part);
      if (known === undefined && from > begin)
        found.push({ lane, stretch: this.#stretch(part, begin, from), isOld: true });
      if (end > from) found.push({ lane, stretch: this.#stretch(part, from, end) });
      this.#ends.set(part.partition, Math.max(from, end));
    }
    return found;
  };

  /** An offset at which the job had not passed the instants that are not wanted. */
  async #likelyStart(part: PartitionId, begin: number, end: number): Promise<number> {
    const { after } = this.#wanted;
    let [low, high] = [begin, end];
    while (high - low > FEW_OFFSETS && after > -Infinity) {
      const middle = Math.floor((low + high) / 2);
      const first = this.#recordsOf(part, await this.#fetch(part, middle), high).at(0);
      if (first && first.instant <= after) low = middle;
      else high = middle;
    }
    return low;
  }

  #stretch(part: PartitionId, from: number, to: number): Stretch {
    // A second fetch may end elsewhere, so the first fixes where the block does.
    let end: number | undefined;
    return async () => {
      let records: SinkRecord[] = [];
      for (let at = from; end === undefined || at < end;) {
        const fetched = await this.#fetch(part, at);
        end ??= Math.min(fetched.next, to);
        records = records.concat(this.#recordsOf(part, fetched, end));
        at = fetched.next;
      }
      return { records, rest: end < to ? this.#stretch(part, end, to) : undefined };
    };
  }

  async #fetch(part: PartitionId, next: number): Promise<Fetched> {
    const fetched = (await this.#link.fetch([{ ...part, next }], FETCH_WAIT_MS)).get(nameOf(part));
    if (!fetched || fetched.next <= next) throw new Error(`${nameOf(part)} gives nothing from offset ${next}`);
    return fetched;
  }

  #recordsOf(part: PartitionId, { messages }: Fetched, end: number): SinkRecord[] {
    const { job } = this.#sink;
    const origin: Origin = { name: nameOf(part), unit: 'offset' };
    return messages.flatMap(({ payload, number: at = 0 }): SinkRecord[] => {
      if (at >= end || !payload.includes(job)) return [];
      const fields = parseFields(payload);
      if (!fields) throw faultAt({ origin, at }, 'a record of the answers is not JSON');
      if (fields._job !== job) return [];
      if (fields._size !== undefined) return [markOf([fields._instant, fields._size, fields._previous], origin, at)];
      const cells = this.#wanted.cells.map(({ name }) => {
        const cell = fields[name];
        if (cell === null || typeof cell === 'string') return cell;
        throw faultAt({ origin, at }, `a row of the answers has no text for ${name}`);
      });
      return [rowOf(fields._instant, cells, origin, at)];
    });
  }
}

function faultOf(error: unknown, { broker: { address } }: KafkaSink): OntideError {
  return error instanceof OntideError
    ? error
    : new OntideError('io', `cannot read ${address.name}: ${reasonAt(address, error)}`);
}

/** The topic must be there already, since its partitions, copies and retention are its owner's to choose. */
export async function checkTopic(sink: KafkaSink): Promise<void> {
  const link = new KafkaLink(sink.broker);
  try {
    await link.partitionsOf([sink.topic]);
  } catch (error) {
    throw faultOf(error, sink);
  } finally {
    link.close();
  }
}

export async function* readTopic(sink: KafkaSink, wanted: Wanted, following: Following): AsyncGenerator<Complete> {
  const { signal } = following;
  const link = new KafkaLink(sink.broker);
  const close = (): void => link.close();
  signal?.addEventListener('abort', close);
  try {
    yield* gather(new Topic(sink, wanted, link).look, wanted, following);
  } catch (error) {
    signal?.throwIfAborted();
    throw faultOf(error, sink);
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
