// The one part of kafkajs that we use and that it gives no types for.

declare module 'kafkajs/src/consumer/batch.js' {
  import type { KafkaMessage } from 'kafkajs';

  export interface FetchedPartition {
    readonly partition: number;
    readonly highWatermark: string;
    readonly lastStableOffset?: string;
    readonly messages: readonly KafkaMessage[];
  }

  export default class Batch {
    constructor(topic: string, fetchedOffset: string, data: FetchedPartition);
    readonly messages: readonly KafkaMessage[];
    lastOffset(): string;
  }
}
