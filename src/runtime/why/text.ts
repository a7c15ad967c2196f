// An explanation for people to read.

import type { Place, SourceRow, Step } from '../../compiler/why/report.js';
import { printable } from '../../values/spell.js';
import type { Explanation, ReasonReport } from './explanation.js';

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function at({ file, line }: Place): string {
  return `${file}:${line}`;
}

function rowText({ kind, source, file, line, time, values, note }: SourceRow): string {
  const cells = Object.entries(values).map(([name, value]) => `${name} = ${value ?? 'null'}`);
  const stamp = time !== undefined && !Object.values(values).includes(time) ? ` at ${time}` : '';
  const head = `${cells.length > 0 ? 'row' : 'event'} of ${kind} ${source}${stamp}${file ? `, ${file}:${line}` : ''}`;
  return `${head}${cells.length > 0 ? `: ${cells.join(', ')}` : ''}${note ? ` (${note})` : ''}`;
}

/** A fact with one premise is followed by it at the same depth, so that a chain of axioms reads as a list. */
function stepLines(step: Step, shown: Set<string>): string[] {
  const { kind, text, axiom, mapping, rows = [], document, upstream, because = [] } = step;
  // The solutions of a group mostly share their static facts.
  const fact = kind === 'pattern' ? because.at(0)?.text : undefined;
  // The same fact in another state has other rows.
  const key = fact === undefined ? '' : JSON.stringify(step);
  if (fact !== undefined && shown.has(key)) return [`pattern ${text}: ${fact}, as above`];
  if (fact !== undefined) shown.add(key);
  const own = [
    ...(axiom ? [`by the axiom at ${at(axiom)}: ${axiom.text}`] : []),
    ...(mapping ? [`by the mapping ${mapping.name ? `${mapping.name} ` : ''}at ${at(mapping)}`] : []),
    ...rows.map((row) => `from the ${rowText(row)}`),
    ...(document ? [`stated at ${at(document)}`] : []),
    ...(upstream ? [`ask next why query ${upstream.query} gave that at ${upstream.time}`] : []),
  ];
  if (kind === 'axiom') return own;
  const below = because.flatMap((each) => stepLines(each, shown));
  const title = kind === 'pattern' ? `pattern ${text}` : kind === 'solution' ? `solution ${text}`.trimEnd() : text;
  const isLink = kind === 'fact' && axiom !== undefined && because.length === 1;
  return isLink ? [title, ...indented(own), ...below] : [title, ...indented([...own, ...below])];
}

function treeLines(steps: readonly Step[]): string[] {
  const shown = new Set<string>();
  return steps.flatMap((step) => stepLines(step, shown));
}

function reasonLines(reason: ReasonReport): string[] {
  const { code, message, file, line, column, hint, rows = [], because = [], others = [] } = reason;
  return [
    `${file === undefined ? '' : `${file}:${line}:${column}: `}${message} [${code}]`,
    ...(hint ? [hint] : []),
    ...indented([...rows.map(rowText), ...treeLines(because)]),
    ...others.flatMap((other) => ['In another branch:', ...indented(reasonLines(other))]),
  ];
}

export function explanationText({
  query,
  time,
  version,
  answer,
  holds,
  count,
  reason,
  answers,
  notes,
}: Explanation): string {
  const asked = Object.entries(answer).map(([name, value]) => `?${name} = ${value}`);
  const where = `${query}${time ? ` at ${time}` : ''}${version === undefined ? '' : `, under version ${version},`}`;
  const has = holds ? `${count} ${count === 1 ? 'answer' : 'answers'}` : 'no answer';
  const shown =
    count > answers.length
      ? `; ${answers.length === 1 ? 'the first is' : `the first ${answers.length} are`} explained`
      : '';
  const blocks = [
    [`${where} has ${has}${asked.length > 0 ? ` with ${asked.join(', ')}` : ''}${shown}.`],
    reason ? reasonLines(reason) : [],
    notes,
    ...answers.map(({ text, steps }) => [text || 'The answer', ...indented(treeLines(steps))]),
  ];
  return `${blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n')}\n`;
}
