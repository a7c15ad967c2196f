// What a query's first answers suggest that each column is for. These are guesses, so they only set defaults.

import { isNumeric, isTemporal, termOf, type Binding, type Term } from '../ui/terms.js';

/** The first value of each column that has one. */
export type Sample = ReadonlyMap<string, Term>;

const SAMPLED_ROWS = 200;

export function sampled(sample: Sample, vars: readonly string[], rows: readonly Binding[]): Sample {
  if (sample.size === vars.length) return sample;
  const some = rows.slice(0, SAMPLED_ROWS);
  const entries = vars.flatMap((name) => {
    const term = sample.get(name) ?? some.map((row) => termOf(row, name)).find(Boolean);
    return term ? [[name, term] as const] : [];
  });
  return entries.length > sample.size ? new Map(entries) : sample;
}

export function isGeometry({ type, value, datatype }: Term): boolean {
  if (datatype) return /#(?:wkt|geoJSON)Literal$/.test(datatype);
  return (
    type === 'literal' &&
    /^(?:(?:SRID=\d+;)?(?:MULTI)?(?:POINT|LINESTRING|POLYGON|GEOMETRYCOLLECTION)[ZM ]*\(|\{"type": ?"\w+", ?"(?:coord|geom))/.test(
      value,
    )
  );
}

export interface Roles {
  /** They say what a row is about. */
  readonly keys: readonly string[];
  readonly numbers: readonly string[];
  readonly times: readonly string[];
  readonly geometries: readonly string[];
  readonly position?: { readonly latitude: string; readonly longitude: string };
}

export function rolesOf(sample: Sample, grouped: readonly string[]): Roles {
  const where = (test: (term: Term) => boolean): string[] =>
    [...sample].filter(([, term]) => test(term)).map(([name]) => name);
  const numbers = where(isNumeric).filter((name) => !grouped.includes(name));
  const times = where(({ datatype }) => /#date(?:Time(?:Stamp)?)?$/.test(datatype ?? ''));
  const geometries = where(isGeometry);
  const measured = [...numbers, ...geometries, ...where(isTemporal)];
  const latitude = where(isNumeric).find((name) => /(?:^|_)lat(?:itude)?$/i.test(name));
  const longitude = where(isNumeric).find((name) => /(?:^|_)(?:lon|lng|long|longitude)$/i.test(name));
  return {
    keys: [...sample.keys()].filter((name) => !measured.includes(name)),
    numbers,
    times,
    geometries,
    position: latitude && longitude ? { latitude, longitude } : undefined,
  };
}
