// Writes the mapping of a new project, in Ontop's format since that reads as Turtle does, and its ontology.

import { TIME_COLUMN } from '../../plan/catalog.js';
import { quoteName } from '../../sql/quoting.js';
import { GEO } from '../../values/vocabulary.js';
import type { Design } from './design.js';
import { capitalised, localNames } from './names.js';
import type { Sampled } from './sample.js';
import { commentOn, yamlText } from './settings.js';

export const NAMESPACES = {
  '': 'http://example.org/ns#',
  sensor: 'http://example.org/sensor/',
  quantity: 'http://example.org/quantity/',
  obs: 'http://example.org/observation/',
  event: 'http://example.org/event/',
  sosa: 'http://www.w3.org/ns/sosa/',
  geo: GEO,
};

const MARGIN = ' '.repeat('mappingId  '.length);

/** What the columns are called in IRIs and placeholders. */
function localsOf({ roles, identity }: Design): (column: string) => string {
  const { measurements, sensor, long, facts, position = {} } = roles;
  const columns = [
    ...measurements,
    ...sensor,
    ...(long ? [long.name] : []),
    ...facts,
    ...Object.values<Sampled>(position),
  ];
  const names = [...new Set([...columns.map(({ name }) => name), ...identity])];
  const locals = localNames(names.filter((name) => name !== TIME_COLUMN.name));
  return (column) => locals.get(column) ?? column;
}

function classOf(local: string): string {
  return `:${capitalised(local)}Observation`;
}

/** One entry of the mapping, which selects just the columns that its triples have asked for. */
class Entry {
  readonly #design: Design;
  readonly #local: (column: string) => string;
  readonly #selected = new Set<string>();

  constructor(design: Design, local: (column: string) => string) {
    this.#design = design;
    this.#local = local;
  }

  /** The placeholders of these columns, as a path. */
  of(...names: readonly string[]): string {
    for (const name of names) this.#selected.add(name);
    return names.map((name) => `{${this.#local(name)}}`).join('/');
  }

  get event(): string {
    return `event:${this.of(...this.#design.identity)}`;
  }

  /** Who made it, and when. */
  get circumstances(): string[] {
    const { roles, step } = this.#design;
    const sensor = this.of(...roles.sensor.map(({ name }) => name));
    return [
      ...(sensor ? [`sosa:madeBySensor sensor:${sensor}`] : []),
      ...(step ? [`sosa:resultTime ${this.of(TIME_COLUMN.name)}`] : []),
    ];
  }

  lines(id: string, subject: string, statements: readonly string[], needed?: string): string[] {
    const quoted = (name: string): string => (name === TIME_COLUMN.name ? name : quoteName(name));
    const selected = Array.from(this.#selected, (name) =>
      this.#local(name) === name ? quoted(name) : `${quoted(name)} AS ${quoted(this.#local(name))}`,
    );
    return [
      `mappingId  ${id}`,
      `target     ${subject} ${statements.join(` ;\n${MARGIN}  `)} .`,
      `source     SELECT ${selected.join(', ')}`,
      `${MARGIN}FROM ${quoted(this.#design.origin.name)}${needed === undefined ? '' : ` WHERE ${quoted(needed)} IS NOT NULL`}`,
      '',
    ];
  }
}

function eventLines(design: Design, entry: Entry, local: (column: string) => string): string[] {
  const { position, facts } = design.roles;
  const { event, circumstances } = entry;
  const place = !position
    ? []
    : 'geometry' in position
      ? [entry.of(position.geometry.name)]
      : [`"POINT(${entry.of(position.longitude.name)} ${entry.of(position.latitude.name)})"^^geo:wktLiteral`];
  const statements = [
    'a :Event',
    ...circumstances,
    ...place.map((wkt) => `geo:asWKT ${wkt}`),
    ...facts.map(({ name }) => `:${local(name)} ${entry.of(name)}`),
  ];
  return ['# Each row is an event, which has all that is no measurement.', ...entry.lines('_event', event, statements)];
}

function observationLines({ roles, identity }: Design, entry: Entry, column: Sampled, local: string): string[] {
  const quantity = column === roles.long?.value ? entry.of(roles.long.name.name) : local;
  const statements = [
    `a ${classOf(local)}`,
    `sosa:observedProperty quantity:${quantity}`,
    `sosa:hasSimpleResult ${entry.of(column.name)}`,
    ...entry.circumstances,
    `sosa:isMemberOf ${entry.event}`,
  ];
  return entry.lines(local, `obs:${local}/${entry.of(...identity)}`, statements, column.name);
}

export function mappingText(design: Design): string {
  const { roles, meanings } = design;
  const local = localsOf(design);
  const told = [meanings.sensor, meanings.measured].flatMap((guess) =>
    commentOn({
      ...guess,
      note: `${capitalised(guess.key)}: ${guess.value ? `${yamlText(guess.value)}. ` : ''}${guess.note}`,
    }),
  );
  return [
    '# Says which triples each row stands for. A source is SQL that picks rows. Its target is Turtle, in which {name}',
    "# is a column's value, and {_time} the row's time. A triple that needs a missing value is left out.",
    '# To see the triples: ontide preview',
    '#',
    ...told,
    '',
    '[PrefixDeclaration]',
    ...Object.entries(NAMESPACES).map(([prefix, iri]) => `${prefix}:`.padEnd(MARGIN.length) + iri),
    '',
    '[MappingDeclaration] @collection [[',
    ...(roles.measurements.length > 0
      ? ['# Each measured value is an observation. For another column, copy an entry.']
      : []),
    ...roles.measurements.flatMap((column) =>
      observationLines(design, new Entry(design, local), column, local(column.name)),
    ),
    ...eventLines(design, new Entry(design, local), local).slice(0, -1),
    ']]',
    '',
  ].join('\n');
}

export function ontologyText(design: Design): string {
  const local = localsOf(design);
  const classes = design.roles.measurements.map(({ name }) => {
    return `${classOf(local(name))} rdfs:subClassOf sosa:Observation ; rdfs:label ${JSON.stringify(name)} .`;
  });
  return [
    '# The mapping gives only the classes on the left, and the queries ask for those on the right. These axioms join them.',
    '# Take one out, or add one, and the answers change with no edit to the mapping or the queries.',
    '',
    `@prefix : <${NAMESPACES['']}> .`,
    `@prefix sosa: <${NAMESPACES.sosa}> .`,
    '@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .',
    '',
    ...classes,
    ':Event rdfs:subClassOf sosa:ObservationCollection .',
    '',
  ].join('\n');
}
