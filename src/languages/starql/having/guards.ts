// FORALL with no IF. Read to the letter, it would ask that every term there is should match its patterns.

import type { ColumnRef } from '../../../plan/expr.js';
import type { Diagnostic } from '../../../values/errors.js';
import type { Formula } from '../formula.js';
import { writtenName } from '../formula.js';
import { has, without } from './logic.js';
import { allParts, mapParts, ownVariables } from './parts.js';
import { isIndex } from './states.js';

type Warn = (warning: Diagnostic) => void;

function guarded(body: Formula, open: readonly ColumnRef[], warn: Warn): Formula {
  if (body.kind === 'if') {
    const left = without(open, allParts(body.premise).flatMap(ownVariables));
    return { ...body, conclusion: guarded(body.conclusion, left, warn) };
  }
  if (body.kind !== 'and') return body;
  const parts = body.parts.flatMap((part) => (part.kind === 'and' ? part.parts : [part]));
  const atoms = parts.filter((part) => part.kind === 'graph' && ownVariables(part).some((each) => has(open, each)));
  const rest = parts.filter((part) => !atoms.includes(part));
  if (atoms.length === 0 || rest.length === 0) return body;
  const claims = rest.filter((part) => part.kind !== 'test' || !ownVariables(part).every(isIndex));
  const conclusions = claims.length > 0 ? claims : rest;
  const { location } = body;
  const name = writtenName(open.filter((each) => has(atoms.flatMap(ownVariables), each))[0]);
  const hint = 'To say so, write FORALL … IF GRAPH i { … } THEN ….';
  warn({ message: `this FORALL has no IF, and is read as about the matches that give ${name}`, location, hint });
  const premise: Formula = { kind: 'and', parts: parts.filter((part) => !conclusions.includes(part)), location };
  return { kind: 'if', premise, conclusion: { kind: 'and', parts: conclusions, location }, location };
}

/** Reads the patterns that give such a FORALL's variables their values as its IF. */
export function withGuards(formula: Formula, warn: Warn): Formula {
  const inner = mapParts(formula, (part) => withGuards(part, warn));
  if (inner.kind !== 'forall') return inner;
  const values = inner.variables.filter((variable) => !isIndex(variable));
  return { ...inner, body: guarded(inner.body, values, warn) };
}
