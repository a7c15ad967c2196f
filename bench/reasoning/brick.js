// Brick's classes, read with a stock parser, and the sensor workload with its sensors typed by them.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Parser, Store } from 'n3';
import { parse as parseYaml } from 'yaml';
import { QUERIES, WORKLOAD } from '../workload.js';

export const BRICK_FILE = 'ontologies/brick/Brick-1.4.4.ttl';
export const BRICK = 'https://brickschema.org/schema/Brick#';

const SUBCLASS = 'http://www.w3.org/2000/01/rdf-schema#subClassOf';
const EQUIVALENT = 'http://www.w3.org/2002/07/owl#equivalentClass';

/** Gives a function from the local name of one of Brick's classes to the IRIs of the classes at or below it. */
export function readSubclasses(suites) {
  const store = new Store(new Parser().parse(readFileSync(join(suites, BRICK_FILE), 'utf8')));
  return (root) => {
    const found = new Set([BRICK + root]);
    for (const each of found) {
      const below = [SUBCLASS, EQUIVALENT].flatMap((property) => store.getSubjects(property, each));
      for (const { value } of [...below, ...store.getObjects(each, EQUIVALENT)]) found.add(value);
    }
    return [...found];
  };
}

const read = (name) => readFileSync(join(WORKLOAD, name), 'utf8');

function edited(name, from, to) {
  const text = read(name);
  if (!text.includes(from)) throw new Error(`${name} does not have ${from}`);
  return text.replace(from, to);
}

/**
 * The workload's settings and files, with Brick beside its own ontology. Its thermocouples take Brick's classes of
 * air temperature sensor in turn, and its pyrometers those of water temperature sensor, so its answers stay the same.
 */
export function brickWorkload(suites) {
  const below = readSubclasses(suites);
  const air = below('Air_Temperature_Sensor');
  const water = below('Water_Temperature_Sensor').filter((name) => !air.includes(name));
  const [header, ...rows] = read('sensors.csv').trim().split('\n');
  const sensors = rows.map((row, index) => {
    const [id, kind, room] = row.split(',');
    const isInAir = kind === 'Thermocouple';
    const classes = isInAir ? air : water;
    return { isInAir, row: [id, classes[index % classes.length].replace(BRICK, ''), room].join() };
  });
  const settings = parseYaml(read('ontide.yaml'));
  settings.ontologies.push(join(suites, BRICK_FILE));
  const files = {
    ...Object.fromEntries(['ontology.ttl', ...QUERIES.map((query) => `${query}.rq`)].map((name) => [name, read(name)])),
    'sensors.csv': [header, ...sensors.map(({ row }) => row)].join('\n'),
    'mapping.ttl': edited('mapping.ttl', 'http://example.org/plant#{kind}', `${BRICK}{kind}`),
    'rooms.rq': edited('rooms.rq', ':TemperatureSensor', `<${BRICK}Temperature_Sensor>`),
  };
  return { settings, files, isInAir: sensors.map(({ isInAir }) => isInAir) };
}
