// Tells a message that an MQTT broker sends again from a new one. MQTT has no offsets, so the messages whose
// acknowledgements may not have reached the broker are committed in place of one, each as its packet id and a hash.

import type { IPublishPacket } from 'mqtt';

export type Unconfirmed = readonly (readonly [id: number, hash: number])[];

const HALF_THE_IDS = 2 ** 15;
const [FNV_START, FNV_PRIME] = [0x811c9dc5, 0x01000193];

function hashOf({ topic, payload }: IPublishPacket): number {
  const bytes = payload as Buffer;
  let hash = FNV_START;
  for (let at = 0; at < topic.length; at++) hash = Math.imul(hash ^ topic.charCodeAt(at), FNV_PRIME);
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
  return hash >>> 0;
}

export class Redeliveries {
  /** Of this connection. */
  readonly #hashes = new Map<number, number>();
  /** Of earlier ones. A broker repeats what it still holds before it sends anything new. */
  #earlier: Map<number, number>;
  #lastId: number | undefined;
  /** Where a broker gives an id again at once, a new message that equals the last might be taken for it. */
  #idsRecur = false;

  constructor(unconfirmed: Unconfirmed = []) {
    this.#earlier = new Map(unconfirmed);
  }

  get unconfirmed(): Unconfirmed {
    return [...this.#earlier, ...this.#hashes];
  }

  connected(hasSession: boolean): void {
    this.#lastId = undefined;
    this.#earlier = new Map(hasSession ? this.unconfirmed : []);
    this.#hashes.clear();
  }

  /** To be asked once of each message, in order. */
  isRepeat(packet: IPublishPacket): boolean {
    const { messageId: id, dup } = packet;
    if (!id) return false;
    if (!dup) {
      this.#idsRecur ||= this.#lastId !== undefined && ((this.#lastId - id) & 0xffff) < HALF_THE_IDS;
      this.#lastId = id;
      if (this.#earlier.size > 0) this.#earlier.clear();
    }
    if (this.#idsRecur) {
      this.#hashes.clear();
      return false;
    }
    const hash = hashOf(packet);
    const isRepeat = dup && (this.#hashes.get(id) ?? this.#earlier.get(id)) === hash;
    this.#earlier.delete(id);
    this.#hashes.set(id, hash);
    return isRepeat;
  }

  /** The broker has had the acknowledgements of these. */
  confirm(ids: readonly number[]): void {
    for (const id of ids) this.#hashes.delete(id);
  }
}
