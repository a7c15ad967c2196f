// The statements that declare a table, and the small pieces of SQL that its readers share.

import { quoteText } from '../../sql/quoting.js';
import { quoted, quotedName } from '../../sql/write/flink/literals.js';
import type { ScriptStatement } from '../script.js';

/** An option's value with a password in it. */
export interface Secret {
  /** With a placeholder for the password. */
  readonly shown: string;
  readonly real: string;
}

export type Options = Readonly<Record<string, string | Secret | undefined>>;

export function listed(items: readonly string[], indent = '  '): string {
  return items.map((item) => indent + item.replaceAll('\n', `\n${indent}`)).join(',\n');
}

export function createTable(
  name: string,
  columns: readonly string[],
  options: Options,
  comment?: string,
): ScriptStatement {
  const [sql, secretSql] = (['shown', 'real'] as const).map((form) => {
    const pairs = Object.entries(options).flatMap(([key, value]) => {
      const text = typeof value === 'object' ? value[form] : value;
      return text === undefined ? [] : `  ${quoted(key)} = ${quoteText(text)}`;
    });
    return `CREATE TEMPORARY TABLE ${quotedName(name)} (\n${listed(columns)}\n) WITH (\n${pairs.join(',\n')}\n)`;
  });
  return sql === secretSql ? { comment, sql } : { comment, sql, secretSql };
}

export function createView(name: string, select: string, comment?: string): ScriptStatement {
  return { comment, sql: `CREATE TEMPORARY VIEW ${quotedName(name)} AS\n${select}` };
}

/** Whether all of the text fits. In Java, `$` would also stand before a last line end. */
export function matches(text: string, pattern: string): string {
  return `REGEXP(${text}, ${quoted(`^(?:${pattern})\\z`)})`;
}

export function isAmong(text: string, words: readonly string[]): string {
  return words.length === 1 ? `${text} = ${quoted(words[0])}` : `${text} IN (${words.map(quoted).join(', ')})`;
}

/** A BIGINT that fails the job with this message. It needs a `text` that is no constant, or planning would fail. */
export function failure(message: string, text: string): string {
  return `CAST(${quoted(`Ontide: ${message}`)} || ${text} AS BIGINT)`;
}

export function plus(sql: string, number: number | bigint): string {
  return Number(number) === 0 ? sql : `${sql} ${number < 0 ? '-' : '+'} ${number < 0 ? -number : number}`;
}
