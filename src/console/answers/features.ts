// The rows that a map shows: the latest answer, or where answers are events, the newest about each thing.

import { keyOf, termOf, type Binding } from '../ui/terms.js';
import type { Instant } from './history.js';
import type { Roles } from './roles.js';
import { drawingOf, drawingOfShapes, type Drawing, type Shape } from './shapes.js';

export const MOST_FEATURES = 2000;
/** How far back events are looked through. */
const MOST_ROWS = 10 * MOST_FEATURES;

export interface Feature {
  readonly row: Binding;
  readonly time?: string;
  readonly shapes: readonly Shape[];
}

interface Answers {
  readonly entries: readonly Instant[];
  readonly roles: Roles;
  readonly areEvents: boolean;
}

function drawingsOf(row: Binding, { geometries, position }: Roles): Drawing[] {
  if (geometries.length > 0 || !position) return geometries.map((name) => drawingOf(termOf(row, name)?.value ?? ''));
  const [x, y] = [position.longitude, position.latitude].map((name) => Number(termOf(row, name)?.value));
  // One position that is off the globe is a bad reading, not a sign of another reference system.
  const drawing = drawingOfShapes([{ kind: 'point', point: [x, y] }]);
  return drawing.isOnEarth ? [drawing] : [];
}

function* rowsOf({ entries, roles: { keys }, areEvents }: Answers): Generator<Omit<Feature, 'shapes'>> {
  const newer = new Set<string>();
  let count = 0;
  for (const { rows, time } of areEvents ? entries.toReversed() : entries.slice(-1)) {
    for (const row of rows) if (!newer.has(keyOf(row, keys))) yield { row, time };
    if (keys.length > 0) for (const row of rows) newer.add(keyOf(row, keys));
    if ((count += rows.length) > MOST_ROWS) return;
  }
}

export function featuresOf(answers: Answers): { features: Feature[]; isCut: boolean; isOnEarth: boolean } {
  const features: Feature[] = [];
  let isOnEarth = true;
  for (const { row, time } of rowsOf(answers)) {
    if (features.length === MOST_FEATURES) return { features, isCut: true, isOnEarth };
    const drawings = drawingsOf(row, answers.roles);
    const shapes = drawings.flatMap((drawing) => drawing.shapes);
    if (shapes.length === 0) continue;
    isOnEarth &&= drawings.every((drawing) => drawing.isOnEarth);
    features.push({ row, time, shapes });
  }
  return { features, isCut: false, isOnEarth };
}
