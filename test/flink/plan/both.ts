// A project's query in process and on the cluster, with the answers of each in one form.

import { join } from 'node:path';
import type { Answer } from '../../../src/engine/answer.js';
import { asTerms } from '../../../src/engine/output/difference.js';
import { isInOrder, splitTop } from '../../../src/engine/output/output.js';
import { prepareSink } from '../../../src/flink/answers/access.js';
import { readTime } from '../../../src/runtime/clock.js';
import { compileJob } from '../../../src/runtime/cluster/compile-job.js';
import { compileChosen, compilerFor } from '../../../src/runtime/compilation.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { Replay } from '../../../src/runtime/replay/replay.js';
import { rowsOf } from '../../../src/values/batch.js';
import { DOUBLE_HEAD, headOf, kindOf, textOf } from '../../../src/values/term.js';
import { runScript } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';
import { readAnswers } from '../answers/finished.js';

export interface Trial {
  readonly until?: string;
  readonly from?: string;
  readonly sources?: ReadonlyMap<string, string>;
  readonly parallelism?: number;
}

/** Flink adds doubles in any order, and a blank node's label means nothing. */
function shown(term): string {
  if (term === null) return '-';
  if (kindOf(term) === 'blank') return '_:';
  const number = headOf(term) === DOUBLE_HEAD ? Number(textOf(term)) : NaN;
  return Number.isFinite(number) ? `${Number((number * (1 + Math.PI * 1e-13)).toPrecision(11))}e0` : term;
}

function linesOf({ time, columns, rows }: Answer): string[] {
  return rowsOf(asTerms(rows, columns)).map((row) => `${time} ${row.map(shown).join(' ')}`);
}

/** Throws what is refused. */
export async function compiled(folder: string, name: string, { sources, parallelism = 4, ...times }: Trial = {}) {
  const project = await loadProject(folder, { sources });
  const compiler = compilerFor(project);
  const [query] = compileChosen(project, compiler, [name]);
  const [last, from] = [times.until, times.from].map((text) =>
    text ? readTime(text, 'time', project.catalog.tick) : undefined,
  );
  const sink = { kind: 'folder', path: join(writeProject({}), 'answers') } as const;
  const job = await compileJob(project, compiler, query, { parallelism, sink, from, last });
  // One stream's rows keep their order in process. A job knows it only as far as their times tell.
  const isLoose = query.program.order.length === 0 && isInOrder(query.program, splitTop(query.program).plan);
  const spell = (answer: Answer) => (isLoose ? linesOf(answer).sort() : linesOf(answer));
  return {
    ...job,
    sink,
    async inProcess(): Promise<string[]> {
      const lines: string[][] = [];
      for await (const answers of new Replay(project, compiler, [query], { until: last }).spells()) {
        for (const { answer } of answers) if (answer.time! >= (from ?? -Infinity)) lines.push(spell(answer));
      }
      return lines.flat();
    },
    /** Once the job has finished. */
    async onCluster(): Promise<string[]> {
      const lines: string[][] = [];
      for await (const { answer } of readAnswers({ sink, shape: job.shape, from }, { isFinished: () => true })) {
        if (answer) lines.push(spell(answer));
      }
      return lines.flat();
    },
  };
}

export type Compiled = Awaited<ReturnType<typeof compiled>>;

/** As one job, which spares the cluster a start for each. A script's names are kept apart by a database of its own. */
export async function runAll(jobs: readonly Compiled[]): Promise<void> {
  for (const { sink, shape } of jobs) await prepareSink(sink, shape);
  if (jobs.length === 1) return runScript(jobs[0].script);
  const declared = jobs.flatMap(({ script }, i) => [
    { sql: `CREATE DATABASE job${i}` },
    { sql: `USE job${i}` },
    ...script.statements.slice(0, -1),
  ]);
  const inserts = jobs.flatMap(({ script }, i) =>
    script.statements
      .at(-1)!
      .sql.split('\n')
      .slice(1, -1)
      .map((line) => line.replace(/^ {2}(INSERT INTO|FROM) /, `$&job${i}.`)),
  );
  const sql = ['EXECUTE STATEMENT SET BEGIN', ...inserts, 'END'].join('\n');
  await runScript({ settings: jobs[0].script.settings, statements: [...declared, { sql }] });
}
