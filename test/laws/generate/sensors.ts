// Random readings of a few sensors. They mostly follow a trend, so that a rise or a long stay above a limit is common.

import type { Cell, Row, Source, Term, Triple, TriplesMap, World } from '../../reference/scenario.js';
import { TYPE, textOf } from '../../reference/terms.js';
import { integer } from '../../reference/values.js';
import { EX } from '../../support/project.js';
import type { Dice } from './dice.js';
import { column, constant, iriTemplate } from './mappings.js';
import { randomFacts } from './small-worlds.js';
import { CLASSES, LINKS, MEASURES, type Vocabulary, named } from './vocabulary.js';

/** Each sensor is one in the static data. */
export const SENSOR = named('Sensor');
export const [VALUE] = MEASURES;
/** From an observation to its sensor, and from one sensor to another. */
export const [MADE_BY, NEAR] = LINKS;

const VALUE_COLUMNS = { n: 'integer', x: 'double', d: 'decimal', w: 'string', u: 'string' } as const;
type ValueColumn = keyof typeof VALUE_COLUMNS;

/** `huge` has integers that round to the same double, among which `<=` and `=` are not transitive. */
export type Palette = 'integers' | 'doubles' | 'odd doubles' | 'numbers' | 'strings' | 'anything' | 'huge';

const PALETTES: Record<Palette, readonly ValueColumn[]> = {
  integers: ['n'],
  doubles: ['x'],
  'odd doubles': ['x'],
  numbers: ['n', 'x', 'd'],
  strings: ['w'],
  anything: ['n', 'n', 'x', 'x', 'w', 'u'],
  huge: ['n', 'n', 'x'],
};

export interface Plant {
  readonly names: Vocabulary;
  readonly palette: Palette;
  /** A reading is a thing of its own, and not a value of its sensor. */
  readonly hasObservations: boolean;
  readonly mostRows: number;
}

export function randomPlant(dice: Dice, palettes: readonly Palette[], mostRows: number): Plant {
  const things = dice.list(1, 3, (index) => named(`e/${index + 1}`));
  const names = { classes: CLASSES.slice(0, dice.pick([2, 2, 3])), links: [MADE_BY, NEAR], things };
  return { names, palette: dice.pick(palettes), hasObservations: dice.chance(0.5), mostRows };
}

/** Levels are small integers, from 0 to about 5. */
function cellOf(dice: Dice, palette: Palette, name: ValueColumn, level: number): Cell {
  if (palette === 'huge') return name === 'x' ? 2 ** 53 : String(2n ** 53n + BigInt(dice.between(0, 1)));
  if (name === 'w') return String.fromCharCode(97 + level);
  if (name === 'u') return String((level % 2) + 1);
  if (name === 'x' && palette !== 'doubles' && dice.chance(0.15)) return dice.pick(['NaN', 'NaN', 'NaN', 'INF']);
  return name !== 'n' && dice.chance(0.15) ? level + 0.5 : level;
}

function randomRows(dice: Dice, { names, palette, mostRows }: Plant, start: number): Row[] {
  const local = (prefix: string, terms: readonly Term[]): string => textOf(dice.pick(terms)).replace(EX + prefix, '');
  const trend = dice.pick([1, 1, 1, -1, -1, 0]);
  const noise = dice.pick([0.1, 0.3, 1]);
  const gaps = dice.pick([[1], [0, 1, 1, 2], [0, 0, 1], [0, 1, 1, 1, 2, 3, 7]]);
  const levels = new Map<string, number>();
  let clock = start + dice.between(0, 2);
  return dice.list(3, mostRows, () => {
    const sensor = local('e/', names.things);
    const change = dice.chance(noise) ? dice.between(-2, 2) : trend * dice.pick([0, 1, 1]);
    const level = Math.max(0, (levels.get(sensor) ?? 2 - 2 * trend) + change);
    levels.set(sensor, level);
    const filled = dice.some(dice.chance(0.1) ? 0 : 1, dice.chance(0.1) ? 2 : 1, PALETTES[palette]);
    const cells = [...new Set(PALETTES[palette])].map(
      (name) => [name, filled.includes(name) ? cellOf(dice, palette, name, level) : null] as const,
    );
    return {
      t: (clock += dice.pick(gaps)),
      a: dice.chance(0.04) ? null : sensor,
      b: dice.chance(0.6) ? null : local('e/', names.things),
      kind: dice.chance(0.35) ? null : local('', names.classes),
      ...Object.fromEntries(cells),
    };
  });
}

function mapsOf(stream: string, { palette, hasObservations }: Plant): TriplesMap[] {
  const sensor = iriTemplate('e/{a}');
  const values = [...new Set(PALETTES[palette])].map((name) => ({
    predicate: constant(VALUE),
    object: name === 'u' ? iriTemplate('e/{u}') : column(name),
  }));
  const pairs = [
    { predicate: constant(TYPE), object: iriTemplate('{kind}') },
    { predicate: constant(NEAR), object: iriTemplate('e/{b}') },
  ];
  const ofSensor = { name: `${stream}Sensor`, source: stream, subject: sensor, classes: [], pairs };
  if (!hasObservations) return [{ ...ofSensor, pairs: [...values, ...pairs] }];
  const observed = [{ predicate: constant(MADE_BY), object: sensor }, ...values];
  return [ofSensor, { ...ofSensor, name: `${stream}Reading`, subject: iriTemplate('o/{a}/{t}'), pairs: observed }];
}

/** A row of integers, as an event of an RDF stream. */
function eventOf({ t, a, b, n, kind }: Row, { hasObservations }: Plant): Row {
  const sensor = named(`e/${a ?? 1}`);
  const triples: Triple[] = hasObservations ? [['_:o', MADE_BY, sensor]] : [];
  if (n !== null) triples.push([hasObservations ? '_:o' : sensor, VALUE, integer(Number(n))]);
  if (kind !== null) triples.push([sensor, TYPE, named(String(kind))]);
  if (b !== null || triples.length === 0) triples.push([sensor, NEAR, named(`e/${b ?? 1}`)]);
  return { t, graph: triples.map((triple) => triple.join('\t')).join('\n') };
}

function randomStream(dice: Dice, name: string, plant: Plant, start: number): Source {
  const rows = randomRows(dice, plant, start);
  if (plant.palette === 'integers' && dice.chance(0.3)) {
    return { kind: 'stream', name, format: 'trig', columns: {}, rows: rows.map((row) => eventOf(row, plant)) };
  }
  const values = Object.fromEntries(PALETTES[plant.palette].map((it) => [it, VALUE_COLUMNS[it]]));
  const columns = { t: 'integer', a: 'string', b: 'string', kind: 'string', ...values } as const;
  const key = dice.pick([undefined, undefined, ['a', 't'], ['a', 't'], ['t']]);
  return { kind: 'stream', name, format: 'csv', columns, key, rows };
}

/** Its static data gives no values. */
export function randomSensorWorld(dice: Dice, plant: Plant): World {
  const start = dice.pick([0, 0, -7, 1_700_000_000]);
  const streams = dice.pick([['s'], ['s'], ['s', 'z']]).map((name) => randomStream(dice, name, plant, start));
  const maps = streams.flatMap(({ name, format }) => (format === 'trig' ? [] : mapsOf(name, plant)));
  const facts = randomFacts(dice, { ...plant.names, links: [NEAR] }, 0, dice.pick([0, 3]));
  const sensors = plant.names.things.map((thing): Triple => [thing, TYPE, SENSOR]);
  const data = [...sensors, ...facts.filter(([, predicate]) => !MEASURES.includes(predicate))];
  return { sources: streams, maps, data, graphs: [], axioms: [] };
}
