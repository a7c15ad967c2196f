// `ontide init`: writes a project for a source, and shows what it has guessed and what to do next.

import { MOST_RETAINED } from '../runtime/init/design.js';
import { initProject, RECORDING } from '../runtime/init/init.js';
import type { Initialised } from '../runtime/init/init.js';
import { wrapped, yamlText } from '../runtime/init/settings.js';
import type { Guess } from '../runtime/init/settings.js';
import { counted } from '../values/phrases.js';
import { printable } from '../values/spell.js';
import { write } from './report.js';
import { readWait, sayListening } from './wait.js';

export interface InitFlags {
  readonly time?: string;
  readonly sensor?: string;
  readonly wait: string;
}

const MARGIN = ' '.repeat(14);
const WIDTH = 100;
/** Their values say all that there is to say. */
const PLAIN_KEYS = ['from', 'separator', 'encoding', 'columns', 'sensor', 'nulls'];
/** These are no guesses. */
const UNSHOWN_KEYS = ['retain', 'history'];

function guessLines({ key, value, note, doubt }: Guess): string[] {
  if (UNSHOWN_KEYS.includes(key)) return [];
  const shown = value === undefined ? [] : [yamlText(value).replace(key === 'time' ? /^$/ : /^[{[] ?| ?[\]}]$/g, '')];
  const texts = [...shown, ...(value !== undefined && PLAIN_KEYS.includes(key) ? [] : [note])];
  const lines = [...texts, ...(doubt ? [`AMBIGUOUS: ${doubt}`] : [])].flatMap((text) => wrapped(text, MARGIN, WIDTH));
  return lines.map((line, i) => (i === 0 ? `  ${key}`.padEnd(MARGIN.length) + line.trimStart() : line));
}

function nextSteps({ origin, step, trial }: Initialised): (readonly [command: string, purpose: string])[] {
  const secret = origin.variable
    ? [[`export ${origin.variable}=...`, 'the password, which is in no file'] as const]
    : [];
  const preview = ['ontide preview', 'a few rows beside their triples'] as const;
  const isLarge = origin.kind === 'file' && step !== undefined && trial.rows > MOST_RETAINED;
  const serve = [`ontide serve${isLarge ? ' --data-dir data' : ''}`, 'the console, at http://127.0.0.1:7878'] as const;
  if (origin.kind === 'broker') {
    const run = [`ontide run --source ${origin.name}=${RECORDING}`, 'the answers for the messages just heard'] as const;
    const every = `in another terminal: live answers, one for each ${step?.text} with messages`;
    return [...secret, run, preview, serve, ['ontide subscribe summary', every]];
  }
  const offline = [...secret, preview, ['ontide run', 'the answers'] as const];
  if (step && origin.obstacle) return offline;
  const subscribe = [
    'ontide subscribe summary --after start',
    'in another terminal: the answers so far, then live',
  ] as const;
  return [...offline, serve, ...(step ? [subscribe] : [])];
}

function report(made: Initialised): string {
  const { origin, settings, meanings, trial, files, step } = made;
  const { rows, rejected, firstRejected: first } = trial;
  const steps = nextSteps(made);
  const width = Math.max(...steps.map(([command]) => command.length));
  const bad =
    first &&
    `${counted(rejected, 'row')} cannot be read, and will be set aside. In the first, line ${first.line}, ${first.message}.`;
  const remedy =
    first?.column !== undefined &&
    'If such a value stands for a missing one, list it under nulls in ontide.yaml. If it is meant, make its column a string there.';
  const obstacle = step && origin.obstacle && `Before ontide serve can start: ${origin.obstacle}`;
  return [
    `Read ${counted(rows + rejected, 'row')} of ${printable(origin.title)}, as the ${step ? 'stream' : 'table'} ${origin.name}.`,
    '',
    'Guessed, in ontide.yaml:',
    ...settings.flatMap(guessLines),
    '',
    'Guessed, in the mapping and the query:',
    ...Object.values(meanings).flatMap(guessLines),
    '',
    ...[bad, remedy, obstacle].flatMap((text) => (text ? [...wrapped(text, '', WIDTH), ''] : [])),
    `Wrote ${files.join(', ')}.`,
    '',
    'Next:',
    ...steps.map(([command, purpose]) => `  ${command.padEnd(width)}  # ${purpose}`),
    '',
  ].join('\n');
}

export async function init(source: string, { time, sensor, wait }: InitFlags): Promise<void> {
  const milliseconds = readWait(wait);
  const onWait = (title: string): void => sayListening(title, milliseconds);
  await write(report(await initProject(source, process.cwd(), { time, sensor, wait: { milliseconds, onWait } })));
}
