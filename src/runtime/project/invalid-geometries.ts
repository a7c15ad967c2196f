// Finds the literals of static RDF that claim to be geometries, and are not.

import type { RdfDocument } from '../../languages/rdf/document.js';
import type { Diagnostic } from '../../values/errors.js';
import { GEOJSON_HEAD, geometryOf, WKT_HEAD } from '../../values/geometry/cache.js';
import { hearingFaults } from '../../values/value-faults.js';

/** One for each document that has any. */
export function invalidGeometryWarnings(documents: readonly RdfDocument[]): Diagnostic[] {
  return documents.flatMap(({ triples, locate }) => {
    let first: string | undefined;
    const invalid = hearingFaults(
      (message) => (first ??= message),
      () =>
        triples.filter(
          ({ object }) =>
            (object.startsWith(WKT_HEAD) || object.startsWith(GEOJSON_HEAD)) && !geometryOf('term', object),
        ),
    );
    if (first === undefined) return [];
    const more = invalid.length === 1 ? '' : ` The file has ${invalid.length - 1} more like it.`;
    const hint = `No geometry function gives a value for it.${more}`;
    return [{ message: first, location: locate(invalid[0], 'object'), hint }];
  });
}
