// Queries in each language, from their text to their answers. The project around them is loaded once.

import { basename, extname, resolve } from 'node:path';
import { evaluate } from '../../../dist/engine/dataflow.js';
import { isMonitor, readMonitor } from '../../../dist/monitors/index.js';
import { isStatic } from '../../../dist/plan/analyses/streams.js';
import { optimise } from '../../../dist/plan/optimise.js';
import { compilerFor } from '../../../dist/runtime/compilation.js';
import { MonitorRun } from '../../../dist/runtime/monitor/run.js';
import { loadProject } from '../../../dist/runtime/project/project.js';
import { outputsOf, readQueries } from '../../../dist/runtime/project/queries.js';
import { lowerSql } from '../../../dist/sql/index.js';
import { withViewsSettled } from '../../../dist/sql/views.js';
import { locate } from '../../../dist/values/errors.js';
import { tryQueries } from './projects.js';

const loaded = new Map();

async function projectAt(path) {
  if (!loaded.has(path)) {
    const project = await loadProject(path);
    loaded.set(path, { project, compiler: compilerFor(project) });
  }
  return loaded.get(path);
}

export async function query({ project: path, file, text }, judge) {
  const { project, compiler } = await projectAt(path);
  const replaced = project.queries.filter((each) => each.path === resolve(file));
  const source = { ...replaced[0]?.source, name: file, text };
  if (isMonitor(source)) source.monitor ??= { stem: basename(file, extname(file)), on: 'm' };
  judge.texts.set(file, text);
  await judge.attempt(async () => {
    const queries = readQueries([{ path: file, name: file, source, location: locate(source, 0) }]);
    const others = project.catalog.sources.filter(({ name }) => !replaced.some((each) => each.name === name));
    const unsettled = { ...project.catalog, sources: [...others, ...outputsOf(queries, others, [])] };
    const catalog = { ...unsettled, sources: withViewsSettled(unsettled) };
    // What reads another file's query is only compiled.
    await tryQueries({ ...project, catalog, queries }, compiler.withCatalog(catalog), judge);
  });
}

/** As in a mapping. */
export async function sql({ text }, judge) {
  const { catalog, tables } = (await projectAt('small/queries.yaml')).project;
  const source = { name: 'query', text };
  judge.texts.set(source.name, text);
  const lowered = await judge.attempt(() => lowerSql(text, catalog, (offset) => locate(source, offset)));
  for (const { plan } of lowered ?? []) {
    const optimised = optimise(plan);
    if (isStatic(plan)) await judge.attempt(() => evaluate(optimised, tables, catalog.tick), true);
  }
}

const TRACES = {
  tessla: '1: x = 3\n2: x = 5\n2: y = 0\n5: x = -1\n9: x = 5\n',
  rtlola: 'time,a,b,i,u,f,s\n0,1,2,-7,200,2.5,ab\n0.5,2,#,#,#,#,#\n1,1,0,0,0,0,\n4,8,1,1,1,1,c\n',
};
const ENOUGH = new Error('enough verdicts');

/** Runs it as `ontide monitor` does, until it has printed enough. */
export function runMonitor(specification, name, bytes, judge) {
  let printed = 0;
  const write = (lines) => {
    if ((printed += lines.length) > 1 << 16) throw ENOUGH;
  };
  judge.texts.set(name, bytes.toString('latin1'));
  try {
    const run = new MonitorRun(specification, { name, write, onWarning: (warning) => judge.remark(warning) });
    run.push(bytes);
    run.end();
  } catch (error) {
    if (error !== ENOUGH) judge.refusal(error);
  }
}

/** Alone, and then as the queries of a project. */
export async function monitor(input, judge) {
  const source = { name: input.file, text: input.text };
  judge.texts.set(source.name, source.text);
  const read = await judge.attempt(() => readMonitor(source, { unit: 1e9 }));
  if (!read) return;
  for (const warning of read.warnings) judge.remark(warning);
  runMonitor(read.specification, 'trace', Buffer.from(TRACES[read.specification.language]), judge);
  if (input.text.length % 4 === 0) await query(input, judge);
}
