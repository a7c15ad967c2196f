// GeoJSON among JSON rows: a FeatureCollection is rows, and a geometry's object is one value.

import { isJsonObject } from '../../languages/json.js';
import { SHAPE_TYPES } from '../../values/geometry/shape.js';

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\],\n]/g;

export function isGeoJsonGeometry(value: unknown): boolean {
  if (!isJsonObject(value) || !SHAPE_TYPES.some((type) => type === value.type)) return false;
  return Array.isArray(value.type === 'GeometryCollection' ? value.geometries : value.coordinates);
}

/** How many lines into the collection's text each feature's object starts, by its place. */
function linesOfFeatures(text: string): number[] {
  const lines: number[] = [];
  let [line, depth, place, key] = [0, 0, 0, ''];
  for (const [token] of text.matchAll(TOKEN)) {
    const isAmongFeatures = depth === 2 && key === '"features"';
    if (token === '\n') line++;
    else if (token[0] === '"') key = depth === 1 ? token : key;
    else if (token === ',') place += Number(isAmongFeatures);
    else if (token === '}' || token === ']') depth--;
    else if (depth++ && isAmongFeatures) lines[place] = line;
  }
  return lines;
}

/** A feature's row has its `id`, its properties and its `geometry`. Undefined for any other document. */
export function featureRows(document: unknown, text: string): { row: unknown; line: number }[] | undefined {
  if (!isJsonObject(document) || document.type !== 'FeatureCollection') return undefined;
  const { features, crs } = document;
  if (!Array.isArray(features)) return undefined;
  const lines = linesOfFeatures(text);
  return features.map((feature: unknown, place) => {
    const line = lines[place] ?? 0;
    if (!isJsonObject(feature)) return { row: feature, line };
    const { id, properties, geometry = null } = feature;
    const row = {
      ...(id === undefined ? {} : { id }),
      ...(isJsonObject(properties) ? properties : {}),
      geometry: crs && isJsonObject(geometry) ? { crs, ...geometry } : geometry,
    };
    return { row, line };
  });
}
