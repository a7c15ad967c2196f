// Calls a function of the registry as the engine does, and reads terms written as in Turtle.

import { Parser } from 'n3';
import { converter, resolveFunction } from '../../../src/values/functions/registry.js';
import { toTerm } from '../../../src/values/lexical.js';
import { fromRdfjs } from '../../../src/values/rdfjs.js';
import type { Term } from '../../../src/values/term.js';
import type { Value, ValueType } from '../../../src/values/value.js';
import { XSD } from '../../../src/values/vocabulary.js';

export function convertArguments(name: string, types: readonly ValueType[], values: readonly Value[]): Value[] {
  const { params, rest } = resolveFunction(name, types)!;
  return values.map((value, i) => {
    const convert = converter(types[i], params[i] ?? rest);
    return convert ? convert(value) : value;
  });
}

export function evaluate(name: string, args: readonly Term[]): Term | null {
  const { apply, returns } = resolveFunction(
    name,
    args.map(() => 'term'),
  )!;
  const result = apply(...(args as never[]));
  return result === null ? null : toTerm(returns, result);
}

/** Terms with commas between them. */
export function readTerms(list: string): Term[] {
  return new Parser().parse(`@prefix xsd: <${XSD}> . [] a ${list} .`).map((quad) => fromRdfjs(quad.object));
}
