// Finds in a query's text what a job refuses of its plan.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Refusal, Traces } from '../../flink/plan/refusal.js';
import { refusal } from '../../flink/tables/refusal.js';
import type { Expr } from '../../plan/expr.js';
import { argsOf } from '../../plan/expr.js';
import { windowKey } from '../../plan/window.js';
import type { Location, OntideError } from '../../values/errors.js';
import { locate } from '../../values/errors.js';
import { lexical } from '../../values/lexical.js';

const RDF_TOKENS = /"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^\s<>]*>|#.*|[?$]\w+/g;
const SQL_TOKENS = /'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\//g;
const STATEMENT = /\bCREATE\b/gi;
/** How far after a function's name its arguments are looked for. */
const ARGUMENTS_LENGTH = 100;

/** With comments, strings and variables blanked out. */
function wordsOnly({ source, stages }: CompiledQuery): string {
  const tokens = stages.parsed.relational ? SQL_TOKENS : RDF_TOKENS;
  return source.text.replace(tokens, (token) => (token.startsWith('<') ? token : token.replace(/./g, ' ')));
}

/** Of a script, the statement that has the query's first window. */
function ownPart(query: CompiledQuery, text: string): [number, number] {
  const window = query.program.windows.at(0);
  const anchor = window && query.stages.parsed.locate(windowKey(window));
  if (anchor?.file !== query.source.name) return [0, text.length];
  const offset = text.split('\n', anchor.line - 1).join('\n').length + anchor.column;
  const starts = Array.from(text.matchAll(STATEMENT), ({ index }) => index);
  return [starts.findLast((start) => start <= offset) ?? 0, starts.find((start) => start > offset) ?? text.length];
}

function constantsIn(expr: Expr): string[] {
  if (expr.kind !== 'constant') return argsOf(expr).flatMap(constantsIn);
  return expr.value === null ? [] : [lexical(expr.type, expr.value)];
}

function patternOf(word: string): RegExp {
  // A function with an IRI is mostly called by a prefixed name.
  const local = /^\w+:.*[#/:](\w[\w-]*)$/.exec(word)?.[1];
  const escaped = (local ?? word).replace(/[^\w\s]/g, '\\$&');
  if (local) return new RegExp(String.raw`(?:<[^\s<>]*[#/:]|[\w-]*:)${escaped}\b`, 'g');
  return new RegExp(/^\w/.test(word) ? String.raw`(?<![\w:/#])${escaped}(?![\w:])` : escaped, 'gi');
}

function placeOf(query: CompiledQuery, { mention, words = [], exprs = [] }: Traces): Location {
  const { source, stages } = query;
  const mentioned = mention === undefined ? undefined : stages.parsed.locate(mention);
  if (mentioned) return mentioned;
  const text = wordsOnly(query);
  const [start, end] = ownPart(query, text);
  const constants = exprs.flatMap(constantsIn);
  const fit = (offset: number): number => {
    const after = source.text.slice(offset, offset + ARGUMENTS_LENGTH).split('\n', 1)[0];
    return constants.filter((each) => after.includes(each)).length;
  };
  for (const word of [...words, 'SELECT', 'CONSTRUCT', 'ASK']) {
    const code = /^\w/.test(word) ? text : text.replace(/<[^\s<>]*>/g, (iri) => ' '.repeat(iri.length));
    const all = Array.from(code.matchAll(patternOf(word)), ({ index }) => index);
    const own = all.filter((offset) => offset >= start && offset < end);
    const best = (own.length > 0 ? own : all).sort((a, b) => fit(b) - fit(a)).at(0);
    if (best !== undefined) return locate(source, best);
  }
  return locate(source, start);
}

export function placeRefusal(query: CompiledQuery, { construct, traces }: Refusal): OntideError {
  return refusal(construct, placeOf(query, traces), traces.hint ?? 'Ontide itself can run this query.');
}
