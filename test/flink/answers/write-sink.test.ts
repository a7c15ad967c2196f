import { describe, expect, it } from 'vitest';
import type { Shape } from '../../../src/flink/answers/shape.js';
import { type Sink, storedSink } from '../../../src/flink/answers/sink.js';
import { writeSink } from '../../../src/flink/answers/write-sink.js';
import { printScript, submittedSql } from '../../../src/flink/script.js';
import { sinkFor, sinkFrom } from '../../../src/runtime/cluster/answers-sinks.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { writeProject } from '../../support/project.js';

const cells = [
  { name: 'sensor', type: 'string' },
  { name: 'mean', type: 'double', mayVary: true },
];
const SHAPE = { name: 'q', operator: 'rstream', outputs: cells, cells, isKeyed: true } as unknown as Shape;
const [KAFKA, POSTGRES] = ['kafka://me:s3cret@broker:9092/answers', 'postgres://me:s3cret@db/plant'];

const projectFor = (to: string) => loadProject(writeProject({ 'ontide.yaml': `flink: { answers: { to: "${to}" } }` }));
const scriptOf = (sink: Sink, shape = SHAPE) => ({
  settings: {},
  statements: writeSink(sink, shape, { rows: 'r', marks: 'm' }),
});

describe('the sink of a job', () => {
  it.each([KAFKA, POSTGRES])('keeps the password of %s out of the script and the record', async (to) => {
    const project = await projectFor(to);
    const sink = sinkFor(project, '/unused', 'j1');
    expect(printScript(scriptOf(sink))).toContain('${ANSWERS_PASSWORD}');
    expect(printScript(scriptOf(sink)) + JSON.stringify(storedSink(sink))).not.toContain('s3cret');
    expect(submittedSql(scriptOf(sink))[0]).toContain('s3cret');
    expect(sinkFrom(project, storedSink(sink))).toEqual(sink);
    const moved = await projectFor(to.replace('@', '@other-'));
    expect(() => sinkFrom(moved, storedSink(sink))).toThrow(/no longer names/);
  });

  it('writes to Kafka in transactions, whose names no two tables or jobs share', async () => {
    const project = await projectFor(KAFKA);
    const text = ['j1', 'j2'].map((job) => printScript(scriptOf(sinkFor(project, '/unused', job)))).join();
    expect(text.match(/'sink.delivery-guarantee' = 'exactly-once'/g)).toHaveLength(4);
    expect(new Set(text.match(/'sink.transactional-id-prefix' = '.*'/g)).size).toBe(4);
  });

  it("keys a table's rows by no cell that a recovery may round otherwise", async () => {
    const sink = sinkFor(await projectFor(POSTGRES), '/unused', 'j1');
    expect(printScript(scriptOf(sink))).toContain('SHA256(JSON_ARRAY(`sensor` NULL ON NULL))');
    expect(() => scriptOf(sink, { ...SHAPE, isKeyed: false })).toThrow(/cannot go to a database: only mean/);
  });
});
