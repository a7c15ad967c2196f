// A question about a query's answer, as demands on the solutions that its stream operator compares.

import type { CompiledQuery } from '../../compiler/compiler.js';
import { solutionsOf } from '../../compiler/solutions.js';
import type { Demand, Wanted } from '../../compiler/why/demand.js';
import { testsOf } from '../../compiler/why/demand.js';
import { variant } from '../../compiler/why/probe.js';
import { parseJson } from '../../languages/json.js';
import { filter } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, constantTerm, FALSE, or, readsOnly, TRUE } from '../../plan/expr.js';
import type { Plan, Query, TriplePattern } from '../../plan/plan.js';
import { simplifyCondition } from '../../plan/simplify.js';
import { OntideError } from '../../values/errors.js';
import { shortened } from '../../values/phrases.js';
import { choices } from '../../values/suggest.js';
import { kindOf } from '../../values/term.js';
import { readTime } from '../clock.js';
import { QuestionError, readWanted } from './wanted.js';

export interface Asking {
  readonly time?: string;
  /** By variable. Any may be left out. */
  readonly answer: Readonly<Record<string, unknown>>;
}

export interface Question {
  readonly time?: number;
  /** As messages spell it, by variable. */
  readonly answer: Readonly<Record<string, string>>;
  readonly plan: Plan;
  readonly variables: readonly string[];
  /** An answer meets all the demands of one of these. A CONSTRUCT has one for each triple that could be the answer. */
  readonly ways: readonly (readonly Demand[])[];
  /** The query, with only such answers. */
  readonly narrowed: Query;
}

const PARTS = ['subject', 'predicate', 'object'] as const;
const TIME = '_time';

function parsedJson(text: string): unknown {
  try {
    // Our parser holds it to a depth, and JSON.parse gives plain numbers.
    parseJson({ name: 'answer', text });
    return JSON.parse(text);
  } catch (error) {
    throw new QuestionError(`the answer is not JSON: ${(error as Error).message.replace('not valid JSON: ', '')}`);
  }
}

/** From a binding, the same as JSON text, VAR=TERM, or a list of those. */
export function readAnswer(given: unknown): Record<string, unknown> {
  if (given === undefined || given === null || given === '') return {};
  if (Array.isArray(given)) return Object.fromEntries(given.flatMap((each) => Object.entries(readAnswer(each))));
  if (typeof given === 'object') return { ...given };
  if (typeof given === 'string' && /^\s*[{[]/.test(given)) return readAnswer(parsedJson(given));
  const [, name, value] = (typeof given === 'string' && /^\s*([^=\s]+)\s*=\s*(.*)$/s.exec(given)) || [];
  if (name) return { [name]: value };
  const hint = 'Write it as VAR=TERM, as in room=:hall, or as a binding in JSON.';
  throw new QuestionError(`${shortened(JSON.stringify(given))} is not an answer`, hint);
}

function timeOf(text: string, { program }: CompiledQuery): number {
  try {
    return readTime(text, 'the time', program.tick);
  } catch (error) {
    throw error instanceof OntideError ? new QuestionError(error.message, error.hint) : error;
  }
}

function demandsOn(plan: Plan, wanted: readonly (readonly [string, Wanted])[]): Demand[] | undefined {
  const demands = wanted.flatMap(([name, each]) => {
    const found = columnsOf(plan).find((other) => other.name === name);
    return found ? [{ ...each, name, of: column(found) }] : [];
  });
  return demands.length === wanted.length ? demands : undefined;
}

/** What a triple of the template needs of its variables to be the wanted one, unless it never is. */
function throughTemplate(triple: TriplePattern, wanted: ReadonlyMap<string, Wanted>): [string, Wanted][] | undefined {
  const needed: [string, Wanted][] = [];
  for (const [name, each] of wanted) {
    const place = PARTS.find((part) => part === name);
    const part = place && triple[place];
    const term = part && constantTerm(part);
    if (!part || part.kind === 'column') needed.push([part?.name ?? `?${name}`, each]);
    else if (term && kindOf(term) === 'blank' && each.term && kindOf(each.term) === 'blank') continue;
    else if (simplifyCondition(each.test(part), new Set()) !== TRUE) return undefined;
  }
  return needed;
}

/** CONSTRUCT leaves out a triple that is incomplete, or that RDF does not allow. */
function isValid({ subject, predicate, object }: TriplePattern, plan: Plan): Expr {
  const test = and([call('!', call('isliteral', subject)), call('isiri', predicate), call('bound', object)]);
  return readsOnly(test, namesOf(plan)) ? test : FALSE;
}

export function readQuestion(query: CompiledQuery, asking: Asking, prefixes: Query['prefixes']): Question {
  const { parsed } = query.stages;
  const { plan, variables: all, used: variables = all } = solutionsOf(parsed);
  const names = [...new Set([...query.columns.map(({ name }) => name), ...variables.map((name) => name.slice(1))])];
  const given = new Map(Object.entries(asking.answer).map(([name, value]) => [name.replace(/^[?$]/, ''), value]));
  // A line of CSV has its instant as a column.
  const written = asking.time ?? (names.includes(TIME) ? undefined : given.get(TIME));
  if (!names.includes(TIME)) given.delete(TIME);
  if (parsed.form.kind === 'ask' && given.size === 0) given.set('boolean', true);

  const wanted = new Map<string, Wanted>();
  for (const [name, value] of given) {
    if (!names.includes(name)) {
      const hint = choices('Its answers have', name, names);
      throw new QuestionError(`query ${query.name} has no variable ${name} in its answers`, hint);
    }
    wanted.set(name, readWanted(name, value, prefixes));
  }
  const needs =
    parsed.form.kind === 'construct'
      ? parsed.form.template.map((triple) => ({ need: throughTemplate(triple, wanted), test: isValid(triple, plan) }))
      : [{ need: Array.from(wanted, ([name, each]) => [`?${name}`, each] as const), test: TRUE }];
  const ways = needs.flatMap(({ need, test }) => {
    const demands = need && demandsOn(plan, need);
    return demands ? [{ demands, test: and([...testsOf(demands), test]) }] : [];
  });
  return {
    time: typeof written === 'string' ? timeOf(written, query) : undefined,
    answer: Object.fromEntries(Array.from(wanted, ([name, { text }]) => [name, text])),
    plan,
    variables,
    ways: ways.map(({ demands }) => demands),
    narrowed: variant(query, filter(plan, or(ways.map(({ test }) => test))), variables),
  };
}
