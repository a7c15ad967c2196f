// `ontide demo`: serves a bundled example with simulated rows, and prints some of its answers as they come.

import { relative } from 'node:path';
import type { Answer } from '../runtime/answers/answer-terms.js';
import { Simulation } from '../runtime/demo/simulation.js';
import { Service } from '../runtime/live/service.js';
import { openSubscription } from '../runtime/live/subscribers/answer-queue.js';
import { loadProject } from '../runtime/project/project.js';
import { listen, type Server } from '../server/server.js';
import { OntideError } from '../values/errors.js';
import { shortened } from '../values/phrases.js';
import { bundledExamples, exampleNamed, listOf, type Example } from './examples.js';
import { reportFault, reportStop, reportWarning, say } from './report.js';
import { interruption } from './signals.js';
import { eraseStatus, showStatus } from './status-line.js';

export interface DemoOptions {
  readonly port: number;
  /** Nobody asked for that port, so any other will do. */
  readonly isDefaultPort: boolean;
  readonly tiles?: string;
}

const HOST = '127.0.0.1';
/** Of each instant. */
const ROWS_PRINTED = 4;
const LONGEST_CELL = 48;

async function listenSomewhere(service: Service, { port, isDefaultPort, tiles }: DemoOptions): Promise<Server> {
  const options = { host: HOST, tiles, onFault: reportFault };
  try {
    return await listen(service, { ...options, port });
  } catch (error) {
    if (!isDefaultPort || !(error instanceof OntideError)) throw error;
    return listen(service, { ...options, port: 0 });
  }
}

function shortly(term: Answer['bindings'][number][string]): string {
  if (term.termType === 'NamedNode') return term.value.replace(/^.*[#/]/, '');
  const isFraction = term.termType === 'Literal' && /#(double|float|decimal)$/.test(term.datatype.value);
  const text = isFraction ? String(Number(Number(term.value).toFixed(2))) : term.value.replace(/^<\S+> /, '');
  return text.length > LONGEST_CELL ? shortened(text, LONGEST_CELL - 1) : text;
}

function linesOf({ query, time = '', bindings }: Answer, width: number): string {
  const rows = bindings.slice(0, ROWS_PRINTED).map((binding) =>
    Object.entries(binding)
      .map(([name, term]) => `${name}=${shortly(term)}`)
      .join('  '),
  );
  if (bindings.length > ROWS_PRINTED) rows.push(`and ${bindings.length - ROWS_PRINTED} more`);
  return rows.map((row) => `${time.slice(11, 19)}  ${query.padEnd(width)}  ${row}\n`).join('');
}

/** Each as a shell takes it. */
function quoted(path: string): string {
  return /^[\w./\\:@-]+$/.test(path) ? path : JSON.stringify(path);
}

function introduction(example: Example, others: readonly Example[], url: string): string {
  const { name, about, folder, speed, printed, suggestion } = example;
  const near = relative(process.cwd(), folder) || '.';
  const project = quoted(near.startsWith('..') ? folder : near);
  const pace = speed === 1 ? '' : `, and the clock runs ${speed} times as fast as yours`;
  return [
    `This is ${name}: ${about}.`,
    `Its rows are simulated${pace}.`,
    ...(others.length > 0 ? ['', 'Other examples, for ontide demo NAME:', listOf(others)] : []),
    '',
    `Open the console at ${url}/`,
    `There, ${suggestion}.`,
    '',
    'Or, in another terminal:',
    `  curl ${url}/queries/${printed[0]}/results`,
    `  npx ontide explain ${project} --query ${printed[0]}`,
    `  npx ontide run ${project}`,
    '',
    'Live answers follow, with times in UTC. Ctrl-C stops.',
  ].join('\n');
}

async function printAnswers(service: Service, query: string, width: number, status: string): Promise<void> {
  try {
    for await (const answer of await openSubscription(service, { query })) {
      // Answers that nobody reads are not to pile up.
      if (process.stdout.writableNeedDrain) continue;
      eraseStatus();
      process.stdout.write(linesOf(answer, width));
      if (process.stdout.isTTY) showStatus(status);
    }
  } catch (error) {
    // It may be removed or replaced from the console.
    if (!(error instanceof OntideError)) throw error;
    say(`${error.message}, and is no longer printed here`);
  }
}

export async function demo(name: string | undefined, options: DemoOptions): Promise<void> {
  const examples = bundledExamples();
  const example = name === undefined ? examples[0] : exampleNamed(examples, name);
  const stop = interruption();

  const simulation = await Simulation.of(await loadProject(example.folder), example, Date.now);
  const { project, clock } = simulation;
  const service = await Service.open(project, { clock, onWarning: reportWarning, onFault: reportStop });
  let server: Server | undefined;
  try {
    await service.start();
    await simulation.catchUp(service, stop);
    await service.settled();
    server = await listenSomewhere(service, options);
    say(introduction(example, name === undefined ? examples.slice(1) : [], server.url));
    process.stdout.write(`${server.url}\n`);

    const width = Math.max(...example.printed.map((query) => query.length));
    const status = `The console is at ${server.url}/  Ctrl-C stops.`;
    for (const query of example.printed) printAnswers(service, query, width, status).catch(reportFault);
    await simulation.run(service, stop);
  } finally {
    await service.close();
    await server?.close();
    eraseStatus();
  }
}
