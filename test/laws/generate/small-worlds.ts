// Random sources and static data over very few names, so that facts join and axioms apply often.

import type { Row, Source, Term, TermMap, Triple, TriplesMap, World } from '../../reference/scenario.js';
import { SAME_AS, TYPE, XSD, literal, textOf } from '../../reference/terms.js';
import { EX } from '../../support/project.js';
import type { Dice } from './dice.js';
import { column, constant, iriTemplate } from './mappings.js';
import { CLASSES, GRAPHS, LINKS, MEASURES, type Vocabulary, named } from './vocabulary.js';

const COLUMNS = { a: 'string', b: 'string', n: 'integer', kind: 'string', role: 'string' } as const;

export function randomVocabulary(dice: Dice): Vocabulary {
  return {
    classes: CLASSES.slice(0, dice.pick([2, 3, 3, 4])),
    links: LINKS.slice(0, dice.pick([1, 2, 2, 2, 3, 3])),
    things: dice.list(2, 5, (index) => named(`e/${index + 1}`)),
  };
}

export function randomFacts(
  dice: Dice,
  { classes, links, things }: Vocabulary,
  fewest: number,
  most: number,
): Triple[] {
  return dice.list(fewest, most, () =>
    dice.weighted<Triple>(
      [5, () => [dice.pick(things), TYPE, dice.pick(classes)]],
      [6, () => [dice.pick(things), dice.pick(links), dice.pick(things)]],
      [1, () => [dice.pick(things), dice.pick(MEASURES), literal(dice.pick(['1', '2']), `<${XSD}integer>`)]],
    ),
  );
}

export function randomAliases(dice: Dice, { things }: Vocabulary): Triple[] {
  return dice.list(1, 2, () => {
    const [one, other] = dice.some(2, 2, [...things, named('alias')]);
    return [one, SAME_AS, other];
  });
}

function randomRow(dice: Dice, { classes, links, things }: Vocabulary): Row {
  const after = (prefix: string, terms: readonly Term[]): string | null =>
    dice.chance(0.12) ? null : textOf(dice.pick(terms)).slice((EX + prefix).length);
  return {
    a: after('e/', things),
    b: after('e/', things),
    n: dice.pick([1, 2, null]),
    kind: after('', classes),
    role: after('', links),
  };
}

function randomStream(dice: Dice, name: string, names: Vocabulary, mostRows: number): Source {
  let clock = 0;
  const timed = (make: () => Row): Row[] =>
    dice.list(2, mostRows, () => ({ t: (clock += dice.pick([0, 1, 1, 2, 3])), ...make() }));
  if (dice.chance(0.6)) {
    const key = dice.pick([undefined, ['t'], ['a', 't']]);
    const rows = timed(() => randomRow(dice, names));
    return { kind: 'stream', name, format: 'csv', columns: { t: 'integer', ...COLUMNS }, key, rows };
  }
  const nodes = { ...names, things: [...names.things, ...dice.some(0, 1, ['_:a'])] };
  const graph = (): string =>
    randomFacts(dice, nodes, 1, 3)
      .map((triple) => triple.join('\t'))
      .join('\n');
  return { kind: 'stream', name, format: 'trig', columns: {}, rows: timed(() => ({ graph: graph() })) };
}

function randomMap(dice: Dice, source: Source, index: number, { classes, links }: Vocabulary): TriplesMap {
  const thing = (): TermMap => iriTemplate(dice.pick(['e/{a}', 'e/{b}', 'e/{b}', 'e/{n}']));
  const subject = iriTemplate(dice.pick(['e/{a}', 'e/{a}', 'e/{b}', source.kind === 'stream' ? 'o/{a}/{t}' : 'e/{a}']));
  const pairs = dice.list(index === 0 ? 1 : 0, 2, () =>
    dice.weighted<TriplesMap['pairs'][number]>(
      [6, () => ({ predicate: constant(dice.pick(links)), object: thing() })],
      [3, () => ({ predicate: constant(TYPE), object: iriTemplate('{kind}') })],
      [2, () => ({ predicate: iriTemplate('{role}'), object: thing() })],
      [1, () => ({ predicate: constant(dice.pick(MEASURES)), object: column('n') })],
    ),
  );
  const name = `${source.name}Map${index}`;
  return { name, source: source.name, subject, classes: dice.some(pairs.length > 0 ? 0 : 1, 1, classes), pairs };
}

function randomTable(dice: Dice, name: string, names: Vocabulary, mostRows: number): Source {
  const rows = dice.list(1, mostRows, () => randomRow(dice, names));
  return { kind: 'table', name, format: 'csv', columns: COLUMNS, key: dice.pick([undefined, ['a']]), rows };
}

/** With `hasAliases`, static data or a table gives some things several names. */
export function randomSmallWorld(
  dice: Dice,
  names: Vocabulary,
  mostRows: number,
  hasAliases: boolean,
): Omit<World, 'axioms'> {
  const sources = [
    ...dice.pick([['s'], ['s'], ['s'], ['s', 'z']]).map((name) => randomStream(dice, name, names, mostRows)),
    ...dice.list(0, 1, () => randomTable(dice, 'table0', names, 4)),
  ];
  const relations = sources.filter(({ format }) => format !== 'trig');
  const maps = relations.flatMap((source) => dice.list(1, 2, (index) => randomMap(dice, source, index, names)));
  const data = randomFacts(dice, names, 0, 6);
  if (hasAliases && dice.chance(0.7)) {
    data.push(...randomAliases(dice, names));
  } else if (hasAliases) {
    sources.push(randomTable(dice, 'aliases', names, 2));
    const pairs = [{ predicate: constant(SAME_AS), object: iriTemplate('e/{b}') }];
    maps.push({ name: 'aliasMap', source: 'aliases', subject: iriTemplate('e/{a}'), classes: [], pairs });
  }
  const graphs = dice.some(0, dice.pick([0, 0, 2]), GRAPHS.slice(0, 2));
  return { sources, maps, data, graphs: graphs.map((name) => ({ name, triples: randomFacts(dice, names, 1, 5) })) };
}
