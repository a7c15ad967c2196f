// The replies that tell how streams and queries are doing.

import * as z from 'zod';
import { DATE_ORDERS, DECIMAL_MARKS, ENCODINGS } from '../../sources/dialect.js';
import { count, errorCode, names, place, remark, time, version } from './common.js';
import { newJob } from './ontology.js';

const rejectedRow = z.object({ message: z.string(), ...place, line: count }).meta({ id: 'RejectedRow' });

export const keptRow = z
  .object({
    id: count,
    time: time.describe('When it was rejected, by the clock.'),
    ...place,
    line: count,
    message: z.string(),
    header: z.string().optional().describe('For a row of CSV, the names of its cells.'),
    text: z.string().optional().describe('Absent if it was too long to keep, or is no whole row.'),
  })
  .meta({ id: 'KeptRow', description: 'A rejected row. One with no `file` was pushed.' });

export const resent = z
  .object({
    id: count,
    outcome: z.enum(['accepted', 'late', 'duplicate', 'rejected', 'unknown']),
    message: z.string().optional().describe('Why it is rejected again, for a token that may read.'),
  })
  .meta({
    id: 'Resent',
    description: 'Only a row that is `rejected` stays in the list. An `unknown` one was not in it.',
  });

export const receipt = z
  .object({ accepted: count, late: count, duplicates: count, rejected: z.array(rejectedRow) })
  .meta({ id: 'Receipt' });

export const streamStatus = z
  .object({
    name: z.string(),
    source: z.enum(['push', 'file', 'pipe', 'mqtt', 'nats', 'kafka', 'postgres', 'query', 'flink']),
    query: z.string().optional().describe('The query whose output it is.'),
    watermark: time.nullable(),
    idle: z.boolean(),
    ready: z.boolean(),
    read: count,
    accepted: count,
    late: count,
    duplicates: count,
    rejected: count,
    unmapped: count.describe('Rows that gave no triple.'),
    incomplete: count.describe('Rows that lost a triple to a term that is not valid.'),
    ignored: count.optional().describe('Updates and deletes of a table that is followed.'),
    lastRejected: z.array(rejectedRow).optional().describe('The newest five, oldest first.'),
    reading: z
      .object({
        body: z.number().describe('The most bytes in one push.'),
        header: z.boolean(),
        columns: z.array(z.object({ name: z.string(), type: z.string() })),
        separator: z.string().optional(),
        skip: z.number().optional(),
        encoding: z.enum(ENCODINGS).optional(),
        decimal: z.enum(DECIMAL_MARKS).optional(),
        dates: z.enum(DATE_ORDERS).optional(),
        trace: z.boolean().optional(),
        timeProperty: z.string().optional(),
      })
      .optional()
      .describe('What a producer must know to cut a long input between its rows. The output of a query has none.'),
    error: z.string().optional().describe('Why rows cannot come in.'),
  })
  .meta({ id: 'StreamStatus' });

const outputStatus = z
  .object({
    name: z.string(),
    to: z.string(),
    position: time.nullable(),
    sent: count,
    retries: count,
    error: z.string().optional(),
    lastError: z.string().optional(),
  })
  .meta({ id: 'OutputStatus' });

const flinkStatus = z
  .object({
    cluster: z.string(),
    job: z.string(),
    state: z.string().optional().describe("Flink's word for it, or `unknown` or `unreachable`. Absent until asked."),
    inUse: z.boolean().describe("Whether the query's answers come from this job, and not from the server's engine."),
    from: time.optional().describe('The first instant that is taken from it, unless that is the first of all.'),
    lastFailure: z.string().optional().describe('Why it last restarted or failed.'),
  })
  .meta({ id: 'FlinkStatus' });

export const queryStatus = z
  .object({
    name: z.string(),
    alias: z.string().optional(),
    vars: names,
    streams: names,
    readBy: names.describe('The registered queries that read it.'),
    progress: time.nullable().describe('All instants up to this one have been given.'),
    waitingFor: names.describe('The streams that hold back its next instant.'),
    instants: count.describe('Those at which it has given rows, since it began to run in this process.'),
    answers: count.describe('The rows that it gave at them.'),
    subscribers: count,
    stateBytes: count.describe('An estimate of the memory that its state takes.'),
    outputs: z.array(outputStatus),
    warnings: z.array(remark),
    flink: flinkStatus.optional().describe('For a query that is deployed.'),
    error: z.string().optional().describe('Why it has stopped, or is held.'),
  })
  .meta({ id: 'QueryStatus' });

export const queryEntry = queryStatus
  .extend({
    text: z.string(),
    jobs: z.array(newJob).optional().describe('After a `PUT`: the Flink jobs that it has started.'),
  })
  .meta({ id: 'QueryEntry' });

export const plans = z
  .array(z.object({ query: z.string(), sections: z.array(z.object({ title: z.string(), lines: names })) }))
  .meta({ id: 'Plans', description: 'As `ontide explain` prints them: the query, then the parts of its script.' });

export const check = z
  .object({
    version,
    language: z.enum(['sparql', 'starql', 'sql', 'tessla', 'rtlola']),
    errors: z.array(remark.extend({ code: errorCode })).describe('Compiling stops at the first.'),
    warnings: z.array(remark),
    vars: names,
    streams: names,
    continuous: z.boolean().describe('Whether a window of it moves. If none does, /sparql answers it.'),
    step: z.number().optional().describe('Seconds between instants, unless they depend on the rows or do not recur.'),
    subscribable: z
      .boolean()
      .describe(
        "False with errors, for a query over a stream's whole history, and for a script that declares a new stream.",
      ),
    plans: plans.optional(),
  })
  .meta({ id: 'Check' });
