// The connections to a Kafka cluster, and the few requests that reading needs.
//
// kafkajs's consumer joins a group, and gives each partition at its own pace. We keep our own offsets and choose which
// partition to read next, so we use only the cluster that lies under it.

import { connect as connectPlain, isIP } from 'node:net';
import type { Socket } from 'node:net';
import { connect as connectSecure } from 'node:tls';
import kafkajs from 'kafkajs';
import type { Cluster, ISocketFactory, SASLOptions } from 'kafkajs';
import Batch from 'kafkajs/src/consumer/batch.js';
import type { FetchedPartition } from 'kafkajs/src/consumer/batch.js';
import { CONNECT_PATIENCE } from '../reconnect.js';
import { hostAndPort, hostsOf } from './broker.js';
import type { Broker } from './broker.js';
import type { Message } from './messages.js';

export interface KafkaBroker extends Broker {
  readonly mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512';
}

export interface PartitionId {
  readonly topic: string;
  readonly partition: number;
}

export interface Fetched {
  readonly messages: readonly Message[];
  /** The offset after them. */
  readonly next: number;
  readonly hasMore: boolean;
}

interface FetchResponse {
  readonly responses: readonly { readonly topicName: string; readonly partitions: readonly FetchedPartition[] }[];
}

const USUAL_PORT = 9092;
const READ_COMMITTED = 1;
const MOST_BYTES = { partition: 2 ** 20, response: 8 * 2 ** 20 };
const METADATA_AGE_MS = 10_000;
const NO_PAYLOAD = Buffer.alloc(0);

export function nameOf({ topic, partition }: PartitionId): string {
  return `${topic}/${partition}`;
}

function explain(error: unknown): unknown {
  const codec = /(\w+) compression not implemented/.exec(String(error))?.[1].toLowerCase();
  if (!codec) return error;
  return new Error(`messages compressed with ${codec} are not supported. Set compression.type=gzip for the topic`);
}

export class KafkaLink {
  readonly #cluster: Cluster;
  readonly #sockets = new Set<Socket>();
  #isClosed = false;

  constructor({ address, tls, mechanism }: KafkaBroker) {
    const { user: username, password = '' } = address;
    const kafka = new kafkajs.Kafka({
      clientId: 'ontide',
      brokers: hostsOf(address, USUAL_PORT).map(hostAndPort),
      ssl: tls,
      sasl: username === undefined ? undefined : ({ mechanism, username, password } as SASLOptions),
      connectionTimeout: CONNECT_PATIENCE,
      requestTimeout: CONNECT_PATIENCE,
      retry: { retries: 0 },
      logLevel: kafkajs.logLevel.NOTHING,
      socketFactory: (request) => this.#openSocket(request),
    });
    // An assigner is the one thing that is handed the cluster. The consumer is never connected.
    const clusters: Cluster[] = [];
    kafka.consumer({
      groupId: 'ontide',
      allowAutoTopicCreation: false,
      metadataMaxAge: METADATA_AGE_MS,
      retry: { retries: 0 },
      partitionAssigners: [
        (parts) => {
          clusters.push(parts.cluster);
          return kafkajs.PartitionAssigners.roundRobin(parts);
        },
      ],
    });
    this.#cluster = clusters[0];
  }

  /** As they were a few seconds ago at most. */
  async partitionsOf(topics: readonly string[]): Promise<PartitionId[]> {
    const cluster = this.#cluster;
    if (!cluster.isConnected()) await cluster.connect();
    await cluster.addMultipleTargetTopics([...topics]).catch((error: unknown) => {
      const isUnknown = String(error).includes('does not host this topic');
      throw isUnknown ? new Error(`the topic ${topics.join(' or ')} does not exist`) : error;
    });
    await cluster.refreshMetadataIfNecessary();
    return topics.flatMap((topic) =>
      cluster.findTopicPartitionMetadata(topic).map(({ partitionId }) => ({ topic, partition: partitionId })),
    );
  }

  /** The offset of its first message, and that after its last. */
  async extentOf({ topic, partition }: PartitionId): Promise<number[]> {
    const ask = async (fromBeginning: boolean): Promise<number> => {
      const [found] = await this.#cluster.fetchTopicsOffset([{ topic, partitions: [{ partition }], fromBeginning }]);
      return Number(found.partitions[0].offset);
    };
    return [await ask(true), await ask(false)];
  }

  /** By the names of the partitions. Where not all fit in a response, the first have the advantage. */
  async fetch(wanted: readonly (PartitionId & { next: number })[], maxWaitTime: number): Promise<Map<string, Fetched>> {
    const leaderOf = ({ topic, partition }: PartitionId): string =>
      Object.keys(this.#cluster.findLeaderForPartitions(topic, [partition]))[0];
    const leaders = wanted.map(leaderOf);
    const offsets = new Map(wanted.map((part) => [nameOf(part), part.next]));
    const fetched = new Map<string, Fetched>();
    const ask = async (nodeId: string): Promise<void> => {
      const led = wanted.filter((_, i) => leaders[i] === nodeId);
      const topics = [...new Set(led.map(({ topic }) => topic))].map((topic) => ({
        topic,
        partitions: led
          .filter((part) => part.topic === topic)
          .map(({ partition, next }) => ({ partition, fetchOffset: String(next), maxBytes: MOST_BYTES.partition })),
      }));
      const broker = await this.#cluster.findBroker({ nodeId });
      const request = {
        topics,
        maxWaitTime,
        minBytes: 1,
        maxBytes: MOST_BYTES.response,
        isolationLevel: READ_COMMITTED,
      };
      const { responses } = (await broker.fetch(request)) as FetchResponse;
      const isEmpty = responses.every(({ partitions }) => partitions.every(({ messages }) => messages.length === 0));
      for (const { topicName: topic, partitions } of responses) {
        for (const data of partitions) {
          const name = nameOf({ topic, partition: data.partition });
          fetched.set(name, fetchedOf(topic, offsets.get(name) ?? 0, data, isEmpty));
        }
      }
    };
    try {
      await Promise.all([...new Set(leaders)].map(ask));
    } catch (error) {
      throw explain(error);
    }
    return fetched;
  }

  /** At once: the cluster alone would wait for the answers to its requests. */
  close(): void {
    this.#isClosed = true;
    for (const socket of this.#sockets) socket.destroy(new Error('closed'));
    this.#cluster.disconnect().catch(() => undefined);
  }

  #openSocket({ host, port, ssl, onConnect }: Parameters<ISocketFactory>[0]): Socket {
    if (this.#isClosed) throw new Error('closed');
    const secure = ssl as typeof ssl | undefined;
    const socket = secure
      ? connectSecure({ host, port, servername: isIP(host) ? undefined : host, ...secure }, onConnect)
      : connectPlain({ host, port }, onConnect);
    this.#sockets.add(socket);
    return socket.on('error', () => undefined).on('close', () => this.#sockets.delete(socket));
  }
}

/** A Batch leaves out control records and aborted transactions. */
function fetchedOf(topic: string, from: number, data: FetchedPartition, isAll: boolean): Fetched {
  const label = nameOf({ topic, partition: data.partition });
  const batch = new Batch(topic, String(from), data);
  const next = data.messages.length === 0 ? from : Number(batch.lastOffset()) + 1;
  const end = Number(data.lastStableOffset ?? -1) >= 0 ? data.lastStableOffset : data.highWatermark;
  const messages = batch.messages.map(({ value, key, offset, timestamp }) => {
    const time = Number(timestamp) >= 0 ? Number(timestamp) : undefined;
    return { topic, label, payload: value ?? NO_PAYLOAD, key, number: Number(offset), time };
  });
  return { messages, next, hasMore: !isAll && next < Number(end) };
}
