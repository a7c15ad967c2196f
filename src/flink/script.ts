// A Flink job as settings and SQL, and its text for Flink's SQL client.

import { quoteText } from '../sql/quoting.js';

export interface ScriptStatement {
  /** What it is for. It may hold users' text. */
  readonly comment?: string;
  /** With no semicolon at its end. */
  readonly sql: string;
  /** What is submitted, if `sql` has placeholders for passwords. It is never printed or stored. */
  readonly secretSql?: string;
}

export interface Script {
  /** The paragraph at the top. */
  readonly comment?: string;
  readonly settings: Readonly<Record<string, string>>;
  /** Only the last one starts a job: it is an INSERT, or a statement set. */
  readonly statements: readonly ScriptStatement[];
}

export function submittedSql({ statements }: Script): string[] {
  return statements.map(({ sql, secretSql }) => secretSql ?? sql);
}

/** The SQL client looks for quotes and semicolons outside comments only, so a line break is all that could end one. */
function commented(text = ''): string[] {
  return text === '' ? [] : text.split(/\r\n|[\n\r\u0085\u2028\u2029]/).map((line) => `-- ${line}`.trimEnd());
}

export function printScript({ comment, settings, statements }: Script): string {
  const paragraphs = [
    commented(comment),
    Object.entries(settings).map(([key, value]) => `SET ${quoteText(key)} = ${quoteText(value)};`),
    ...statements.map((statement) => [...commented(statement.comment), `${statement.sql};`]),
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n')}\n`;
}
