// Which sink a job of a project gets.

import { join } from 'node:path';
import type { Sink, StoredSink } from '../../flink/answers/sink.js';
import { OntideError } from '../../values/errors.js';
import type { Project } from '../project/project.js';

type Home = Pick<Project, 'flink'>;

/** `folder` is the deployment's. */
export function sinkFor({ flink: { answers } }: Home, folder: string, job: string): Sink {
  if (!answers) return { kind: 'folder', path: join(folder, 'answers', job) };
  return answers.kind === 'kafka' ? { ...answers, job } : { ...answers, table: `${answers.table}_${job}` };
}

/** The login comes from the project, so that must still name the same server. */
export function sinkFrom({ flink: { answers } }: Home, stored: StoredSink): Sink {
  if (stored.kind === 'folder') return stored;
  if (stored.kind === 'kafka' && answers?.kind === 'kafka' && answers.broker.address.name === stored.server) {
    return { ...answers, topic: stored.topic, job: stored.job };
  }
  if (stored.kind === 'jdbc' && answers?.kind === 'jdbc' && answers.address.name === stored.server) {
    return { ...answers, table: stored.table };
  }
  const message = `a job's answers are at ${stored.server}, which the project no longer names`;
  throw new OntideError(
    'invalid',
    message,
    undefined,
    'Put it back under "flink: answers", or deploy the query again.',
  );
}
