// Makes a document of the Turtle that a user types, which may lack its prefixes and its last dot.

import type { Remark } from '../../server/shapes.js';
import type { Prefixes } from '../ui/terms.js';
import { tokensOf } from '../ui/tokens.js';

export interface Document {
  /** The same for the same text, so that adding it twice adds nothing, and no tab replaces another's. */
  readonly name: string;
  readonly text: string;
  readonly typed: string;
  /** How many characters come before the user's. They are on the same line, so that lines count alike in both. */
  readonly preamble: number;
}

const ONTIDE = 'urn:ontide:';

function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

function namesIn(text: string): { name: string; prefix: string; local: string }[] {
  const names = new Set(tokensOf(text).flatMap(({ kind, text }) => (kind === 'name' ? [text] : [])));
  return Array.from(names, (name) => {
    const colon = name.indexOf(':');
    return { name, prefix: name.slice(0, colon), local: name.slice(colon + 1) };
  });
}

export function withoutComments(text: string): string {
  const tokens = tokensOf(text).filter(({ kind }) => kind !== 'comment');
  return tokens.map((token) => token.text).join('');
}

export function documentOf(typed: string, known: Prefixes): Document {
  // All that might be used are declared: one too many does no harm.
  const declarations = Object.entries({ ontide: ONTIDE, ...known })
    .filter(([prefix]) => typed.includes(`${prefix}:`))
    .map(([prefix, namespace]) => `PREFIX ${prefix}: <${namespace}> `)
    .join('');
  const ending = withoutComments(typed).trimEnd().endsWith('.') ? '' : '\n.';
  const text = `${declarations}${typed.trimEnd()}${ending}\n`;
  return { name: `console-${hashOf(text)}`, text, typed, preamble: declarations.length };
}

/** A remark on the document, with its place in what was typed. One on the dot that was added goes to the last word. */
export function asTyped({ typed, preamble }: Document, { message, line, column = 1 }: Remark): Remark {
  if (line === undefined) return { message };
  const lines = typed.trimEnd().split('\n');
  if (line > lines.length) return { message, line: lines.length, column: lines[lines.length - 1].search(/\S+$/) + 1 };
  return { message, line, column: line === 1 ? Math.max(1, column - preamble) : column };
}

/** The prefixed names that the project does not have. Each is a new term, or a slip that no parser would notice. */
export function newNames(typed: string, prefixes: Prefixes, isKnown: (iri: string) => boolean): string[] {
  return namesIn(typed)
    .filter(({ prefix }) => Object.hasOwn(prefixes, prefix) && !/^(?:rdfs?|owl|xsd|ontide)$/.test(prefix))
    .filter(({ prefix, local }) => !isKnown(prefixes[prefix] + local))
    .map(({ name }) => name);
}
