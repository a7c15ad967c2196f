// Checks that each folder of src/ imports only from its own layer or those below, and never in a circle.
//   node scripts/check-layers.js [SOURCE_FOLDER]

import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import ts from 'typescript';

/** From the top down. */
const LAYERS = [
  ['cli', 'index', 'console'],
  ['server', 'client'],
  ['runtime'],
  ['compiler'],
  ['sources', 'store', 'flink'],
  ['engine', 'waiting'],
  ['languages', 'ontology', 'mapping', 'windows', 'monitors', 'sql'],
  ['plan'],
  ['values'],
];

const layerOf = (part) => LAYERS.findIndex((layer) => layer.includes(part));

/** A folder of src/, or a file directly in it. */
const partOf = (path) => path.split(sep)[0].replace(/\.[jt]s$/, '');

/** Imports between parts: static, dynamic and of types alike. */
function crossings(root, files, textOf = (text) => text) {
  return files.flatMap((file) =>
    ts
      .preProcessFile(textOf(readFileSync(join(root, file), 'utf8')))
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.') && fileName.endsWith('.js'))
      .map(({ fileName }) => ({ file, from: partOf(file), to: partOf(join(dirname(file), fileName)) }))
      .filter(({ from, to }) => from !== to),
  );
}

function findCircle(imports, path) {
  for (const next of new Set(imports.filter(({ from }) => from === path.at(-1)).map(({ to }) => to))) {
    const circle = path.includes(next)
      ? [...path.slice(path.indexOf(next)), next]
      : findCircle(imports, [...path, next]);
    if (circle) return circle;
  }
  return undefined;
}

function* faultsIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const parts = [...new Set(files.map(partOf))].sort();
  const imports = crossings(root, files);
  for (const part of parts) if (layerOf(part) < 0) yield `${part} is in no layer`;
  for (const { file, from, to } of imports) {
    if (layerOf(to) < layerOf(from)) yield `${file}: ${from} may not import from ${to}, which is not below it`;
  }
  const inBrowser = files.filter((file) => partOf(file) === 'console');
  // values/spreadsheet.ts imports nothing, and all CSV for spreadsheets is to be made inert in one place.
  const harmless = /^(?:(?:im|ex)port type [^;]*|import [^;]*\/values\/spreadsheet\.js');/gm;
  for (const { file, to } of crossings(root, inBrowser, (text) => text.replace(harmless, ''))) {
    if (to !== 'client') yield `${file}: console runs in a browser, so it may import only types from ${to}`;
  }
  // Any other circle has an upward import, which is reported above.
  const sideways = imports.filter(({ from, to }) => layerOf(from) === layerOf(to));
  const circle = parts.map((part) => findCircle(sideways, [part])).find(Boolean);
  if (circle) yield `folders import each other in a circle: ${circle.join(' -> ')}`;
}

for (const fault of faultsIn(process.argv[2] ?? join(import.meta.dirname, '../src'))) {
  console.error(fault);
  process.exitCode = 1;
}
