// Random R2RML, with templates that can and cannot meet, and that are and are not injective.

import type { ParentJoin, Source, Term, TermMap, TriplesMap, View } from '../../reference/scenario.js';
import { UPSTREAM } from '../../reference/scenario.js';
import { CONDITIONS, INTEGERS, JOIN_CONDITIONS, STRINGS } from '../../reference/sql.js';
import { TYPE, XSD, isLiteral, literal } from '../../reference/terms.js';
import { EX } from '../../support/project.js';
import type { Dice } from './dice.js';
import { type Variable, holdsIris, holdsStrings } from './variables.js';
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

export const constant = (term: Term): TermMap => ({ kind: 'constant', term });
export const iriTemplate = (path: string): TermMap => ({ kind: 'template', text: EX + path, termType: 'IRI' });
export const column = (text: string, extra = {}): TermMap => ({ kind: 'column', text, termType: 'Literal', ...extra });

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
    const alike = heads.filter((head) => head.source === child.source && head.view === child.view);
    return { kind: 'parent', map: dice.pick(alike).name, on: [] };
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

function randomView(dice: Dice, tables: readonly Source[]): View {
  const join: View['join'] =
    tables.length > 0 && dice.chance(0.5)
      ? {
          kind: dice.pick(['JOIN', 'LEFT JOIN']),
          table: dice.pick(tables).name,
          on: dice.pick(Object.keys(JOIN_CONDITIONS)),
        }
      : undefined;
  const oneOf = (meanings: object): string =>
    dice.pick(Object.keys(meanings).filter((sql) => join || !sql.includes('o.')));
  const computed = dice
    .some(0, 3, ['a', 'b', 'n', 'm'])
    .map((name) => [name, oneOf(name < 'c' ? STRINGS : INTEGERS)] as const);
  return { computed: Object.fromEntries(computed), join, where: dice.chance(0.5) ? oneOf(CONDITIONS) : undefined };
}

export function randomMaps(dice: Dice, sources: readonly Source[]): TriplesMap[] {
  const tables = sources.filter(({ kind }) => kind === 'table');
  const relations = sources.filter(({ format }) => format !== 'trig');
  const heads = relations.flatMap((source) => {
    const view = dice.chance(0.2) ? randomView(dice, tables) : undefined;
    const shared = randomSubject(dice, source);
    return dice.list(1, dice.pick([1, 2, 3]), (index) => ({
      name: `${source.name}Map${index}`,
      source: source.name,
      view: dice.chance(0.7) ? view : undefined,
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

/** For the output of a SELECT, whose columns hold terms. */
export function randomOutputMap(dice: Dice, columns: readonly Variable[]): TriplesMap {
  const nameOf = ({ name }: Variable): string => name.slice(1);
  const iris = columns.filter(holdsIris).map((it) => column(nameOf(it), { termType: 'IRI' }));
  const literals = columns.filter(({ values }) => values.every(isLiteral)).map((it) => column(nameOf(it)));
  // A double has several spellings, and so would a template that holds it.
  const spelled = columns.filter(
    (it) => holdsIris(it) || holdsStrings(it) || it.values.every((value) => value.endsWith('integer>')),
  );
  const templates = spelled.flatMap((it) => [`e/{${nameOf(it)}}`, `o/{${nameOf(it)}}/{_time}`]).map(iriTemplate);
  const things = [...iris, ...iris, ...templates, iriTemplate('o/{_time}')];
  return {
    name: 'outputMap',
    source: UPSTREAM,
    subject: dice.pick(things),
    classes: dice.some(0, 1, CLASSES),
    pairs: [
      ...literals.map((object) => ({ predicate: constant(dice.pick(MEASURES)), object })),
      ...dice.some(1, 2, things).map((object) => ({ predicate: constant(dice.pick(LINKS)), object })),
    ],
  };
}
