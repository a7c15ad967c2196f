// `ontide why`: replays a project's files, and explains an answer of one query, or its absence.

import { existsSync } from 'node:fs';
import { compileChosen, compilerFor } from '../runtime/compilation.js';
import { loadProject } from '../runtime/project/project.js';
import { whyInReplay } from '../runtime/why/from-replay.js';
import { readAnswer } from '../runtime/why/question.js';
import { explanationText } from '../runtime/why/text.js';
import { QuestionError } from '../runtime/why/wanted.js';
import { listSome } from '../values/phrases.js';
import { reportWarning, UsageError } from './report.js';

export interface WhyOptions {
  readonly query?: string;
  readonly at?: string;
  readonly time?: string;
  readonly instant?: string;
  readonly answer?: readonly string[];
  readonly format?: 'text' | 'json' | 'ndjson';
  readonly source?: ReadonlyMap<string, string>;
}

function isAnswer(argument: string): boolean {
  return /^\s*(\{|[?$]?[\p{L}\d_]+\s*=)/u.test(argument) && !existsSync(argument);
}

function isTime(argument: string): boolean {
  return /^\d{4}-\d\d-\d\dT/.test(argument) && !existsSync(argument);
}

/** In a project's folder, a word that is no path names a query. */
function isQuery(argument = '.'): boolean {
  return /^[^/\\.]+$/.test(argument) && !existsSync(argument) && existsSync('ontide.yaml');
}

async function explain(args: readonly string[], options: WhyOptions): Promise<void> {
  const [time, ...later] = [options.at ?? options.time ?? options.instant ?? [], args.filter(isTime)].flat();
  if (later.length > 0) throw new UsageError(`why takes one time, and has ${time} and ${later[0]}`);
  const words = args.filter((argument) => !isAnswer(argument) && !isTime(argument));
  const [path = '.', named, ...extra] =
    isQuery(words.at(0)) && words.length === 1 && options.query === undefined ? ['.', ...words] : words;
  if (extra.length > 0 || (named !== undefined && options.query !== undefined)) {
    throw new UsageError(`${extra.at(0) ?? named} is not an answer`, 'Write it as VAR=TERM, and a time after --at.');
  }
  const answer = readAnswer([...(options.answer ?? []), ...args.filter(isAnswer)]);
  const project = await loadProject(path, { sources: options.source });
  const names = project.queries.map(({ name }) => name);
  const name = options.query ?? named ?? (names.length === 1 ? names[0] : undefined);
  if (name === undefined) {
    const hint = names.length > 0 ? `Choose one with --query: ${listSome(names)}.` : undefined;
    throw new UsageError(`why takes one query, and ${project.file} has ${names.length}`, hint);
  }
  const compiler = compilerFor(project);
  const [query] = compileChosen(project, compiler, [name]);
  if (query.histories.length > 0) {
    throw new UsageError(`why is not supported for query ${name}, which reads a whole history`, 'Give it a window.');
  }
  const explanation = await whyInReplay(project, compiler, query, { time, answer });
  query.warnings.forEach(reportWarning);
  const { format = 'text' } = options;
  const json = (): string => `${JSON.stringify(explanation, undefined, format === 'json' ? 2 : undefined)}\n`;
  process.stdout.write(format === 'text' ? explanationText(explanation) : json());
}

export async function why(args: readonly string[], options: WhyOptions): Promise<void> {
  try {
    await explain(args, options);
  } catch (error) {
    throw error instanceof QuestionError ? new UsageError(error.message, error.hint) : error;
  }
}
