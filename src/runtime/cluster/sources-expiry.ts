// Whether a topic still has the rows that a new job needs. Its owner's retention may have dropped them.

import { redact } from '../../sources/address.js';
import { KafkaLink, nameOf, type PartitionId } from '../../sources/brokers/kafka-link.js';
import type { KafkaSource } from '../../sources/brokers/kafka.js';
import { MessageDecoder } from '../../sources/brokers/messages.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { OntideError, reasonOf } from '../../values/errors.js';
import { formatTime } from '../../values/time.js';

const FETCH_WAIT_MS = 100;

/** The time of a partition's first row, if messages before it have expired. */
async function cutAt(link: KafkaLink, decoder: MessageDecoder, part: PartitionId): Promise<number | undefined> {
  const [begin, end] = await link.extentOf(part);
  for (let next = begin; begin > 0 && next < end;) {
    const fetched = (await link.fetch([{ ...part, next }], FETCH_WAIT_MS)).get(nameOf(part));
    if (!fetched || fetched.next <= next) throw new Error(`${nameOf(part)} gives nothing from offset ${next}`);
    const { rows } = await decoder.decode(fetched.messages);
    if (rows.size > 0) return rows.times[0];
    next = fetched.next;
  }
  return undefined;
}

/** Why the rows from this time on may not all be there. Undefined if nothing shows that. */
export async function whyExpired(
  stream: StreamDefinition,
  kafka: KafkaSource,
  oldest: number,
): Promise<string | undefined> {
  const { tick, lateness = 0 } = stream;
  const { address } = kafka;
  const link = new KafkaLink(kafka);
  const decoder = new MessageDecoder(stream, kafka, address.name, () => Math.floor((Date.now() * 1e6) / tick));
  try {
    for (const part of await link.partitionsOf(kafka.topics)) {
      const cut = await cutAt(link, decoder, part);
      // An expired row may be ahead of a kept one by the lateness.
      if (cut === undefined || cut + lateness < oldest) continue;
      const [needed, kept] = [oldest, cut].map((time) => formatTime(time, tick));
      return `the windows need the rows from ${needed}, and ${nameOf(part)} has dropped its messages before one of ${kept}`;
    }
    return undefined;
  } catch (error) {
    const message = `cannot tell whether ${address.name} still has the windows' rows: ${redact(reasonOf(error), address)}`;
    throw new OntideError('io', message);
  } finally {
    link.close();
  }
}
