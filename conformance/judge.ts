// Runs a suite's cases, and holds their outcomes against its exceptions and its least pass rate.

import type { Exceptions } from './exceptions.js';
import type { Case, Note, Suite } from './suite.js';

export interface Verdict {
  readonly suite: Suite;
  readonly cases: number;
  readonly passed: number;
  /** Failures that are listed as exceptions. */
  readonly excepted: number;
  /** Failures that are not. */
  readonly failed: number;
  /** All that fails the run, one sentence each. */
  readonly problems: readonly string[];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What the case threw, or undefined if it passed. */
export async function failureOf({ run }: Case, note: Note = () => {}): Promise<{ error: unknown } | undefined> {
  try {
    await run(note);
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** Rounded down, so that a rate never looks as though it met a bound that it missed. */
export function percent(part: number, whole: number): string {
  return `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%`;
}

export async function judge(suite: Suite, folder: string, exceptions: Exceptions): Promise<Verdict> {
  const verdict = { suite, cases: 0, passed: 0, excepted: 0, failed: 0 };
  let cases: readonly Case[];
  try {
    cases = await suite.cases(folder);
  } catch (error) {
    return { ...verdict, problems: [`its cases cannot be read: ${messageOf(error)}`] };
  }
  if (cases.length === 0) return { ...verdict, problems: ['it has no cases'] };

  const problems: string[] = [];
  const names = new Set<string>();
  for (const each of cases) {
    if (names.has(each.name)) problems.push(`${each.name} is the name of two cases`);
    names.add(each.name);
    verdict.cases++;
    const failure = await failureOf(each);
    if (!failure) {
      verdict.passed++;
      if (exceptions.has(each.name)) problems.push(`${each.name} passes, but is listed as an exception`);
    } else if (exceptions.has(each.name)) {
      verdict.excepted++;
    } else {
      verdict.failed++;
      problems.push(`${each.name} fails: ${messageOf(failure.error)}`);
    }
  }
  for (const name of exceptions.keys()) {
    if (!names.has(name)) problems.push(`${name} is listed as an exception, but there is no such case`);
  }
  if (verdict.passed / verdict.cases < suite.leastRate) {
    problems.push(`${percent(verdict.passed, verdict.cases)} pass, and at least ${percent(suite.leastRate, 1)} must`);
  }
  return { ...verdict, problems };
}
