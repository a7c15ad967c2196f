// A JSON file as RML reads it: the iterator gives the items, and a reference is a JSONPath from an item.

import { isJsonObject, Numeral, parseJsonAsSpelled } from '../../languages/json.js';
import type { JsonPath } from '../../mapping/read/json-path.js';
import { parseJsonPath } from '../../mapping/read/json-path.js';
import type { LogicalSource, Reference } from '../../mapping/read/triples-map.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { parseValue } from '../../values/lexical.js';
import { listSome } from '../../values/phrases.js';
import { choices } from '../../values/suggest.js';
import type { Cell, Items } from './items.js';
import { select } from './select.js';

type Scalar = string | number | boolean | Numeral;

function isScalar(node: unknown): node is Scalar {
  return typeof node !== 'object' || node instanceof Numeral;
}

function naturalCell(scalar: Scalar): Cell {
  if (typeof scalar === 'string') return { type: 'string', value: scalar };
  if (typeof scalar === 'boolean') return { type: 'boolean', value: scalar };
  const text = String(scalar);
  const type = /[.eE]/.test(text) ? 'double' : 'integer';
  return { type, value: parseValue(type, text) ?? null };
}

function stringCell(scalar: Scalar): Cell {
  return { type: 'string', value: String(scalar) };
}

function parseLines({ name, text, limits }: SourceText): unknown[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    try {
      return line.trim() === '' ? [] : [parseJsonAsSpelled({ name, text: line, limits })];
    } catch (error) {
      if (!(error instanceof OntideError && error.location)) throw error;
      throw new OntideError(error.code, error.message, { ...error.location, line: index + 1 });
    }
  });
}

function keysIn(nodes: readonly unknown[]): string[] {
  return [...new Set(nodes.flatMap((node) => (isJsonObject(node) ? Object.keys(node) : [])))];
}

/** A reference that is a key of some item is that key, whatever signs it has. */
function pathOf(reference: Reference, items: readonly unknown[]): JsonPath {
  const { name } = reference;
  const isKey = name !== '$' && items.some((item) => isJsonObject(item) && Object.hasOwn(item, name));
  return isKey ? [{ selectors: [{ kind: 'name', name }], deep: false }] : parseJsonPath(reference);
}

/** A key that is nowhere is likely a slip. An empty array or a filter that nothing passes is not. */
function missingKey(
  path: JsonPath,
  starts: readonly unknown[],
  { name, location }: Reference,
  file: string,
): Diagnostic[] {
  let nodes = starts;
  for (const segment of path) {
    const next = nodes.flatMap((node) => select([segment], node));
    const [selector] = segment.selectors;
    if (nodes.length > 0 && next.length === 0 && selector.kind === 'name') {
      const hint = nodes.every(Array.isArray)
        ? `There is an array before "${selector.name}". For its members, write [*].`
        : choices('In that place it has', selector.name, keysIn(nodes));
      return [{ message: `${name} finds nothing in ${file}`, location, hint }];
    }
    nodes = next;
  }
  return [];
}

function notSingle({ name, location }: Reference, nested: readonly unknown[], file: string): Required<Diagnostic> {
  const isArray = Array.isArray(nested[0]);
  const message = `${name} gives ${isArray ? 'an array' : 'an object'} in ${file}, which makes no term`;
  const hint = isArray ? `For its members, write ${name}[*].` : `Name one of its keys: ${listSome(keysIn(nested))}.`;
  return { message, location, hint };
}

/** With `byLine`, each line is a document of its own. */
export function jsonItems(file: SourceText, byLine: boolean, source: LogicalSource, warnings: Diagnostic[]): Items {
  const { iterator, legacy, nulls } = source;
  const path = iterator ? parseJsonPath(iterator) : [];
  const documents = byLine ? parseLines(file) : [parseJsonAsSpelled(file)];
  const selected = documents.flatMap((document) => select(path, document));
  const items = legacy || !iterator ? selected.flat() : selected;
  if (iterator && items.length === 0) warnings.push(...missingKey(path, documents, iterator, file.name));

  return {
    size: items.length,
    valuesOf(reference) {
      const within = pathOf(reference, items);
      const found = items.map((item) => select(within, item));
      if (found.every(({ length }) => length === 0)) warnings.push(...missingKey(within, items, reference, file.name));
      const present = found.map((nodes) => (legacy ? nodes.flat() : nodes).filter((node) => node !== null));
      const nested = present.flat().filter((node) => !isScalar(node));
      if (nested.length > 0) {
        const fault = notSingle(reference, nested, file.name);
        if (present.some((nodes) => nodes.some(isScalar))) warnings.push(fault);
        else throw new OntideError('invalid', fault.message, fault.location, fault.hint);
      }
      return present.map((nodes) =>
        nodes
          .filter(isScalar)
          .filter((scalar) => !nulls.includes(String(scalar)))
          .map(legacy ? stringCell : naturalCell),
      );
    },
  };
}
