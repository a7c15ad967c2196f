// The keys that `init` writes for a source, each with the reason for its value.

import { printable } from '../../values/spell.js';

export type Yaml = string | readonly string[] | ReadonlyMap<string, string>;

/** Something that was decided for the user. */
export interface Guess {
  /** A key of the project file, or what the mapping or the query has settled. */
  readonly key: string;
  /** Absent for a key that is left out. */
  readonly value?: Yaml;
  readonly note: string;
  /** What else could be meant, and how to say so. */
  readonly doubt?: string;
}

const PLAIN = /^(?!null$)[\p{L}\d_][\p{L}\d_./-]*$/u;
const WIDTH = 116;

export function yamlText(value: Yaml): string {
  if (typeof value === 'string') {
    if (PLAIN.test(value)) return value;
    return JSON.stringify(value).replace(/[\u007F-\u009F\u2028\u2029\uFEFF]/g, (char) => {
      return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
    });
  }
  if (!('get' in value)) return `[${value.map(yamlText).join(', ')}]`;
  return `{ ${Array.from(value, (entry) => entry.map(yamlText).join(': ')).join(', ')} }`;
}

/** Breaks a text at its spaces. */
export function wrapped(text: string, lead: string, width = WIDTH): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(' ')) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(lead + word);
  }
  return lines;
}

export function commentOn({ note, doubt }: Guess, indent = ''): string[] {
  return [note, ...(doubt ? [`Ambiguous: ${doubt}`] : [])].flatMap((text) => wrapped(text, `${indent}# `));
}

/** A source's keys, as they stand under its name. */
export function settingLines(settings: readonly Guess[]): string[] {
  const indent = '    ';
  return settings.flatMap((setting) => {
    const { key, value } = setting;
    const comment = commentOn(setting, indent);
    if (value === undefined) return comment;
    if (key !== 'columns' || typeof value === 'string' || !('get' in value)) {
      return [...comment, `${indent}${key}: ${yamlText(value)}`];
    }
    const columns = Array.from(value, ([name, type]) => `${indent}  ${yamlText(name)}: ${type}`);
    return [...comment, `${indent}columns:`, ...columns];
  });
}

/** Later ones take the place of earlier ones with the same key. */
export function merged(...lists: (readonly Guess[])[]): Guess[] {
  return [...new Map(lists.flat().map((guess) => [guess.key, guess])).values()];
}
