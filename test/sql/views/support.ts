// Views over a few rows, whose times are whole seconds.

import { basename } from 'node:path';
import { replay, type Answer } from '../../../src/index.js';
import { withTerms } from '../../../src/runtime/answers/answer-terms.js';
import { compileChosen, compilerFor } from '../../../src/runtime/compilation.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { Replay } from '../../../src/runtime/replay/replay.js';
import { formatDiagnostic, type OntideError } from '../../../src/values/errors.js';
import { writeProject, type Files } from '../../support/project.js';

export const S = 't,k,v\n0,a,1\n0,b,2\n1,a,3\n3,b,4\n3,b,4\n4,,5\n7,a,\n';

export const SETTINGS = `tick: 1s
streams:
  s: { from: s.csv, columns: { t: integer, k: string, v: integer }, time: t }
  r: { from: r.csv, columns: { t: integer, k: string, w: integer }, time: t, key: [k, t] }
tables:
  names: { from: names.csv, columns: { k: string, name: string }, key: [k] }
`;

export function projectOf(script: string, files: Files = {}): string {
  return writeProject({
    'ontide.yaml': `${SETTINGS}queries: ['*.sql', '*.rq']\n`,
    's.csv': S,
    'r.csv': 't,k,w\n1,a,10\n3,b,20\n5,a,30\n',
    'names.csv': 'k,name\na,Ant\nb,Bee\n',
    'views.sql': script,
    ...files,
  });
}

/** Such as `3: a 1, b -`, with the rows in the order in which they came. */
export function lineOf({ time, bindings }: Pick<Answer, 'time' | 'bindings'>, vars: readonly string[]): string {
  const cell = (text = '-'): string => text.replace(/^1970-01-01T00:00:0?(\d+)Z$/, '@$1');
  const rows = bindings.map((binding) => vars.map((name) => cell(binding[name]?.value)).join(' '));
  return (time === undefined ? '' : `${new Date(time).getTime() / 1000}: `) + rows.join(', ');
}

function scriptOf(text: string): string {
  return /^(SELECT|WITH|.STREAM)/.test(text) ? `q: ${text}` : text;
}

export async function compiled(script: string, files?: Files) {
  const project = await loadProject(projectOf(scriptOf(script), files));
  const compiler = compilerFor(project);
  return { project, compiler, query: compileChosen(project, compiler, ['q'])[0] };
}

/** Replays the view `q`, which a bare query becomes. */
export async function run(script: string, files?: Files, until?: number) {
  const { project, compiler, query } = await compiled(script, files);
  const vars = query.columns.map(({ name }) => name);
  const replaying = new Replay(project, compiler, [query], { until });
  const lines: string[] = [];
  for await (const spell of replaying.spells()) {
    for (const { answer } of spell) lines.push(lineOf(withTerms('q', answer, project.catalog.tick), vars));
  }
  const warnings = replaying.queries.flatMap((each) => each.warnings.map(({ message }) => message));
  return { answers: lines.join(' | '), vars, warnings };
}

export async function answers(script: string, files?: Files, until?: number): Promise<string> {
  return (await run(script, files, until)).answers;
}

/** As `line:column: message`, then the hint. */
export async function faultOf(script: string, files: Files = {}): Promise<string> {
  const folder = projectOf(script, files);
  try {
    for await (const answer of replay(folder)) void answer;
  } catch (error) {
    const { message, location, hint } = error as OntideError;
    if (!location) throw error;
    const file = basename(location.file);
    return formatDiagnostic({ message, hint, location: { ...location, file, excerpt: '' } }).replace('views.sql:', '');
  }
  return 'no fault';
}
