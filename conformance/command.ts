// The conformance command: chooses suites, runs them and reports.

import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readExceptions } from './exceptions.js';
import { failureOf, judge, messageOf, percent, type Verdict } from './judge.js';
import type { Suite } from './suite.js';

export interface Setting {
  readonly suites: readonly Suite[];
  readonly exceptionsFolder: string;
  readonly print: (line: string) => void;
  readonly printError: (line: string) => void;
}

interface Request {
  readonly folder: string;
  readonly suites: readonly Suite[];
  readonly caseName?: string;
}

const USAGE = 'Usage: npm run conformance -- DIR [SUITE]... [--case NAME]';

function readRequest(args: readonly string[], known: readonly Suite[]): Request {
  const options = { case: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
  if (positionals.length === 0) throw new Error('Name the folder that holds the suites.');
  const [folder, ...names] = positionals;
  const unknown = names.find((name) => !known.some((suite) => suite.name === name));
  if (unknown) throw new Error(`Unknown suite ${unknown}. There are: ${known.map(({ name }) => name).join(', ')}.`);
  const suites = known.filter(({ name }) => names.length === 0 || names.includes(name));
  return { folder: resolve(folder), suites, caseName: values.case };
}

function table(verdicts: readonly Verdict[]): string[] {
  const rows = [
    ['suite', 'cases', 'passed', 'excepted', 'failed', 'rate', 'least'],
    ...verdicts.map(({ suite, cases, passed, excepted, failed }) => [
      suite.name,
      ...[cases, passed, excepted, failed].map(String),
      cases === 0 ? '-' : percent(passed, cases),
      percent(suite.leastRate, 1),
    ]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(align).join('  '));
}

async function runSuites({ folder, suites }: Request, { exceptionsFolder, print }: Setting): Promise<boolean> {
  const verdicts: Verdict[] = [];
  for (const suite of suites) {
    const verdict = await judge(suite, folder, readExceptions(join(exceptionsFolder, `${suite.name}.yaml`)));
    for (const problem of verdict.problems) print(`${suite.name}: ${problem.replaceAll('\n', '\n    ')}`);
    verdicts.push(verdict);
  }
  for (const line of table(verdicts)) print(line);
  const total = (count: 'passed' | 'failed'): number => verdicts.reduce((sum, verdict) => sum + verdict[count], 0);
  print(`${total('passed')} passed, ${total('failed')} failed`);
  return verdicts.every(({ problems }) => problems.length === 0);
}

/** Shows all about the cases whose names end with `ending`, whether or not they are exceptions. */
async function runCase({ folder, suites }: Request, ending: string, { print }: Setting): Promise<boolean> {
  const outcomes: boolean[] = [];
  for (const suite of suites) {
    for (const each of await suite.cases(folder)) {
      if (!each.name.endsWith(ending)) continue;
      print(`=== ${suite.name} ${each.name}`);
      const failure = await failureOf(each, (title, text) => print(`--- ${title}\n${text.trimEnd()}`));
      if (failure) print(`--- failed\n${failure.error instanceof Error ? failure.error.stack : String(failure.error)}`);
      else print('--- passed');
      outcomes.push(!failure);
    }
  }
  if (outcomes.length === 0) throw new Error(`No case has a name that ends with ${ending}.`);
  return outcomes.every(Boolean);
}

/** Gives the exit status: 0 if all is well, 1 if not, 2 for wrong usage. */
export async function conformance(args: readonly string[], setting: Setting): Promise<number> {
  let request: Request;
  try {
    request = readRequest(args, setting.suites);
  } catch (error) {
    setting.printError(`${messageOf(error)}\n${USAGE}`);
    return 2;
  }
  try {
    const { caseName } = request;
    const well = await (caseName === undefined ? runSuites(request, setting) : runCase(request, caseName, setting));
    return well ? 0 : 1;
  } catch (error) {
    setting.printError(messageOf(error));
    return 1;
  }
}
