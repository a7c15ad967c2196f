// The engine stands in for a job here: it works out the rows of the job's plan, and they are written as Flink would.

import { describe, expect } from 'vitest';
import type { CompiledQuery } from '../../../src/compiler/compiler.js';
import type { Answer } from '../../../src/engine/answer.js';
import { answerPlan } from '../../../src/flink/answers/answer-plan.js';
import { SHAPE } from '../../../src/flink/answers/shape.js';
import { column } from '../../../src/plan/expr.js';
import { withTerms } from '../../../src/runtime/answers/answer-terms.js';
import type { AnsweringJob } from '../../../src/runtime/cluster/answers.js';
import { compilerFor } from '../../../src/runtime/compilation.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { Replay } from '../../../src/runtime/replay/replay.js';
import { rowsOf } from '../../../src/values/batch.js';
import { lexical } from '../../../src/values/lexical.js';
import type { Value, ValueType } from '../../../src/values/value.js';
import { Timing } from '../../../src/windows/timing.js';
import { filesOf } from '../../laws/files.js';
import { scenarios } from '../../laws/generate/scenarios.js';
import { lawOver } from '../../laws/law.js';
import { eventsOf, sourceNamed } from '../../reference/mapping.js';
import type { Scenario } from '../../reference/scenario.js';
import { writeProject } from '../../support/project.js';
import { type AnswerReading, readAnswers, solutionsAt } from './finished.js';
import { commitsOf, FINISHED, folderOf, type Instant, recordsOf, shuffled } from './support.js';

function isStepped({ upstream, query }: Scenario): boolean {
  const slide = query.windows.every(({ extent, step, calendar, rows, where }) => {
    return extent.kind === 'sliding' && step && !calendar && !rows && !where;
  });
  return !upstream && slide;
}

function cellOf(type: ValueType, value: Value): string | null {
  if (value === null) return null;
  if (type === 'decimal') return lexical(type, value);
  if (type === 'boolean') return String(value).toUpperCase();
  if (type !== 'double' || !Number.isFinite(value)) return String(value);
  return (value as number).toExponential(17).replace(/e\+?/, 'E');
}

describe("a job's records", () => {
  lawOver(
    scenarios.filter(isStepped),
    "give the engine's answers in its order, from any instant",
    8,
    async (scenario, dice) => {
      const project = await loadProject(writeProject(filesOf(scenario)));
      const compiler = compilerFor(project);
      const query = compiler.compile('q', project.queries.find(({ name }) => name === 'q')!.source);
      const { program } = query;
      const replayed = async (chosen: CompiledQuery): Promise<Answer[]> => {
        const all: Answer[] = [];
        for await (const spell of new Replay(project, compiler, [chosen], {}).spells()) {
          for (const { answer } of spell) all.push(answer);
        }
        return all;
      };

      const windows = program.windows.map(({ stream, window }) => ({
        timing: new Timing(window, program.tick),
        times: eventsOf(scenario, sourceNamed(scenario, stream)).map(({ time }) => (time * 1000) / program.tick),
      }));
      const times = windows.flatMap((window) => window.times);
      if (times.length === 0) return;
      const first = Math.min(...windows.map(({ timing }) => timing.entry(Math.min(...times))));
      const last = Math.max(...windows.map(({ timing }) => timing.reaching(Math.max(...times))));
      const { plan, shape } = answerPlan(program, { first, last });
      const outputs = shape.cells.map((cell) => ({ name: `?${cell.name}`, expr: column(cell) }));
      const whole = await replayed({
        ...query,
        program: { ...program, plan, outputs, operator: 'rstream', order: [], template: undefined },
      });
      const marked: Instant[] = [];
      for (let at = first; at <= last; at = Math.min(...windows.map(({ timing }) => timing.next(at)))) {
        const holds = windows.some(({ timing, times }) =>
          times.some((t) => timing.start(at) <= t && t < timing.end(at)),
        );
        const rows = whole.filter(({ time }) => time === at).flatMap((answer) => rowsOf(answer.rows));
        if (holds)
          marked.push({
            instant: at,
            rows: rows.map((row) => row.map((cell, i) => cellOf(shape.cells[i].type, cell))),
          });
      }
      const job = { sink: folderOf(), shape: SHAPE.parse(JSON.parse(JSON.stringify(shape))) };
      for (const commit of commitsOf(dice, job.sink, shuffled(dice, recordsOf(marked)))) commit();

      const spell = (answers: Answer[]) =>
        answers.map((answer) => JSON.stringify(withTerms('q', answer, program.tick)));
      const read = async (part: AnsweringJob, reading: AnswerReading = {}): Promise<string[]> => {
        const all: Answer[] = [];
        for await (const { answer } of readAnswers(part, { ...FINISHED, ...reading })) {
          if (answer?.rows.size) all.push(answer);
        }
        return spell(all);
      };
      const answers = await replayed(query);
      expect(await read(job)).toEqual(spell(answers));

      const cut = dice.pick([first, last, ...marked.map(({ instant }) => instant)]) + dice.between(-1, 1);
      const later = spell(answers.filter(({ time }) => time! >= cut));
      expect(await read(job, { after: cut - 1 })).toEqual(later);
      const old = { ...job, until: cut };
      const replaced = await read({ ...job, from: cut }, { before: () => solutionsAt(old, cut, FINISHED) });
      expect([...(await read(old)), ...replaced]).toEqual(spell(answers));
    },
  );
});
