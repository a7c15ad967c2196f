// SQL and SPARQL over geometries, run in process.

import { evaluate } from '../../src/engine/dataflow.js';
import { replay } from '../../src/index.js';
import { columnsOf } from '../../src/plan/columns.js';
import { optimise } from '../../src/plan/optimise.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import { formatDiagnostic } from '../../src/values/errors.js';
import { DEFAULT_TICK } from '../../src/values/time.js';
import type { Value } from '../../src/values/value.js';
import { lower, type Data } from '../sql/support.js';
import { PREFIXES, writeProject, type Files } from '../support/project.js';

export const GEO_PREFIXES =
  `${PREFIXES.trim()} PREFIX geo: <http://www.opengis.net/ont/geosparql#> ` +
  'PREFIX geof: <http://www.opengis.net/def/function/geosparql/> ' +
  'PREFIX uom: <http://www.opengis.net/def/uom/OGC/1.0/> PREFIX unit: <http://qudt.org/vocab/unit/>\n';

/** The rows of a SELECT, in the order of their first column. */
export function select(text: string, ...project: Data[]): Value[][] {
  const tables = new Map(project.map(({ source, rows }) => [source.name, batchOf(rows, source.columns.length)]));
  const [{ plan, columns }] = lower(text, project);
  const places = columns.map(({ column }) => columnsOf(plan).findIndex(({ name }) => name === column.name));
  const rows = rowsOf(evaluate(optimise(plan), tables, DEFAULT_TICK)).map((row) => places.map((place) => row[place]));
  return rows.sort(([a], [b]) => Number(a) - Number(b));
}

/** Each solution as its values with bars between them, and all that is said besides. */
export async function replayed(files: Files): Promise<{ rows: string[]; remarks: string[] }> {
  const [rows, remarks] = [[], []];
  const onWarning = (warning) => remarks.push(formatDiagnostic(warning).replace(/^\S*\//, ''));
  const onBadRow = ({ kind, source, line, message }) => remarks.push(`${kind} ${source}:${line}: ${message}`);
  for await (const { bindings } of replay(writeProject(files), { onWarning, onBadRow })) {
    rows.push(
      ...bindings.map((binding) =>
        Object.values(binding)
          .map(({ value }) => value)
          .join('|'),
      ),
    );
  }
  return { rows, remarks };
}
