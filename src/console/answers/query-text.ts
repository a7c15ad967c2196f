// What a query's text suggests about how to show its answers. These are guesses, so they only set defaults.

import type { Language } from '../editor/languages.js';

function withoutComments(text: string): string {
  return text.replace(/(?:^|\s)(?:#|--).*/g, ' ');
}

/** Of a script, the statement that defines the query of this name, or else the last. */
export function statementOf(text: string, name?: string): { readonly text: string; readonly line: number } {
  const heads = [...text.matchAll(/^[ \t]*CREATE\s+(?:\w+\s+)*?(?:VIEW|STREAM)\s+"?([^\s"(]+)/gim)];
  const named = heads.findIndex((head) => head[1].toLowerCase() === name?.toLowerCase());
  const at = named < 0 ? heads.length - 1 : named;
  if (at < 1) return { text: text.slice(0, heads[1]?.index), line: 1 };
  const { index } = heads[at];
  return { text: text.slice(index, heads[at + 1]?.index), line: text.slice(0, index).split('\n').length };
}

/** Whether each answer tells of something that happened, where others tell how things stand. */
export function givesEvents(statement: string, language: Language): boolean {
  const text = withoutComments(statement);
  if (language === 'tessla' || language === 'rtlola' || /\b[ID]STREAM\b|\[\s*NOW\s*\]/i.test(text)) return true;
  return language === 'sql' && !/\[\s*(?:RANGE|ROWS|PARTITION)|\bGROUP\s+BY\b|\b(?:count|sum|avg)\(/i.test(text);
}

export function groupKeys(statement: string, vars: readonly string[]): string[] {
  const clauses = withoutComments(statement).matchAll(/\bGROUP\s+BY\b([^]*?)(?=\b(?:HAVING|ORDER|LIMIT)\b|[;}]|$)/gi);
  const words = [...clauses].flatMap((clause) => clause[1].match(/[\p{L}\p{N}_]+/gu) ?? []);
  return vars.filter((name) => words.includes(name));
}
