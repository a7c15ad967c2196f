// Random R2RML, with templates that can and cannot meet, and that are and are not injective.

import type { ParentJoin, Source, Term, TermMap, TriplesMap } from '../../reference/scenario.js';
import { TYPE, XSD, literal } from '../../reference/terms.js';
import { EX } from '../../support/project.js';
import type { Dice } from './dice.js';
import { CLASSES, LABEL, LINKS, MEASURES, PROPERTIES, THINGS, named } from './vocabulary.js';

const SIMPLE_TEMPLATES = ['e/{a}', 'e/{b}', 'e/{n}', 'e/{m}', 'f/{a}'];
const COMPOUND_TEMPLATES = [
  'e/{a}{b}',
  'e/{a}-{b}',
  'e/{a}/{b}',
  'e/{n}{m}',
  'e/{n}-{m}',
  'e/{a}/{n}',
  'e/1{n}',
  'e/{n}{n}',
];
const JOIN_COLUMNS = [
  ['a', 'b'],
  ['n', 'm'],
];

type Head = Omit<TriplesMap, 'pairs'>;
type Pair = TriplesMap['pairs'][number];

const constant = (term: Term): TermMap => ({ kind: 'constant', term });
const iriTemplate = (path: string): TermMap => ({ kind: 'template', text: EX + path, termType: 'IRI' });
const column = (text: string, extra = {}): TermMap => ({ kind: 'column', text, termType: 'Literal', ...extra });

function randomThing(dice: Dice): TermMap {
  return dice.weighted<TermMap>(
    [10, () => iriTemplate(dice.pick(SIMPLE_TEMPLATES))],
    [5, () => iriTemplate(dice.pick(COMPOUND_TEMPLATES))],
    [2, () => column('link', { termType: 'IRI' })],
    [1, () => constant(dice.pick(THINGS))],
    [1, () => column(dice.pick(['a', 'n']), { termType: 'BlankNode' })],
    [1, () => ({ kind: 'template', text: dice.pick(['{b}', '{a}{b}']), termType: 'BlankNode' })],
  );
}

/** Often made of the key, which is when self-joins may go, or of nearly the key, which is when they may not. */
function randomSubject(dice: Dice, source: Source): TermMap {
  if (dice.chance(source.kind === 'stream' ? 0.45 : 0.7)) return randomThing(dice);
  const columns = source.key ?? (source.kind === 'stream' ? ['a', 't'] : ['a']);
  const used = dice.chance(0.85) ? columns : dice.some(1, 2, columns);
  const path = used.map((name) => `{${name}}`).join(dice.pick(['/', '/', '/', '-', '']));
  return iriTemplate(`${source.kind === 'stream' ? 'o' : 'e'}/${path}`);
}

function randomText(dice: Dice): TermMap {
  const name = dice.pick(['a', 'b', 'n']);
  return dice.weighted<TermMap>(
    [6, () => column(dice.pick(['a', 'b']))],
    [2, () => ({ kind: 'template', text: dice.pick(['{a}{b}', '{a} {n}', '{n}']), termType: 'Literal' })],
    [2, () => column(name, { language: dice.pick(['en', 'de']) })],
    [2, () => column(name, { datatype: dice.pick([named('unit'), `<${XSD}string>`]) })],
    [1, () => constant(literal('1', undefined, dice.pick([undefined, 'en'])))],
  );
}

function randomNumber(dice: Dice): TermMap {
  return dice.chance(0.93) ? column(dice.pick(['n', 'm', 'x', 'x', 'd'])) : constant(literal('1', `<${XSD}integer>`));
}

function randomParent(dice: Dice, child: Head, heads: readonly Head[]): ParentJoin | TermMap {
  const onTables = heads.filter((head) => head.source.startsWith('table'));
  if (onTables.length === 0 || dice.chance(0.2)) {
    return { kind: 'parent', map: dice.pick(heads.filter((head) => head.source === child.source)).name, on: [] };
  }
  const on = dice.some(1, 2, JOIN_COLUMNS).map((names) => ({ child: dice.pick(names), parent: dice.pick(names) }));
  return { kind: 'parent', map: dice.pick(onTables).name, on };
}

function randomPair(dice: Dice, head: Head, heads: readonly Head[]): Pair {
  const pair = (properties: readonly Term[], object: Pair['object']): Pair => ({
    predicate: constant(dice.pick(dice.chance(0.06) ? PROPERTIES : properties)),
    object,
  });
  return dice.weighted<Pair>(
    [8, () => pair(MEASURES, randomNumber(dice))],
    [6, () => pair(LINKS, randomThing(dice))],
    [3, () => pair([LABEL], randomText(dice))],
    [2, () => pair(LINKS, randomParent(dice, head, heads))],
    [2, () => ({ predicate: constant(TYPE), object: iriTemplate('{kind}') })],
    [1, () => ({ predicate: iriTemplate('{role}'), object: randomThing(dice) })],
  );
}

export function randomMaps(dice: Dice, sources: readonly Source[]): TriplesMap[] {
  const heads = sources.flatMap((source) => {
    const shared = randomSubject(dice, source);
    return dice.list(1, dice.pick([1, 2, 3]), (index) => ({
      name: `${source.name}Map${index}`,
      source: source.name,
      subject: dice.chance(0.5) ? shared : randomSubject(dice, source),
      classes: dice.some(0, dice.pick([1, 2]), CLASSES),
    }));
  });
  const made: Pair[] = [];
  return heads.map((head) => {
    const pairs = dice.list(1, 4, () =>
      made.length > 0 && dice.chance(0.1) ? dice.pick(made) : randomPair(dice, head, heads),
    );
    made.push(...pairs.filter((pair) => pair.object.kind !== 'parent'));
    return { ...head, pairs };
  });
}
