// Random static RDF.

import type { Term, Triple, World } from '../../reference/scenario.js';
import { TYPE, XSD, literal } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { CLASSES, GRAPHS, LABEL, LINKS, MEASURES, THINGS } from './vocabulary.js';

export function randomTriple(dice: Dice, subject: Term, things: readonly Term[]): Triple {
  const number = (): Term => literal(dice.pick(['1', '2']), `<${XSD}${dice.pick(['integer', 'decimal', 'double'])}>`);
  return dice.weighted<Triple>(
    [3, () => [subject, TYPE, dice.pick(CLASSES)]],
    [4, () => [subject, dice.pick(LINKS), dice.pick(things)]],
    [2, () => [subject, dice.pick(MEASURES), number()]],
    [1, () => [subject, LABEL, literal(dice.pick(['1', '2']), undefined, dice.pick([undefined, 'en']))]],
  );
}

export function randomData(dice: Dice): Triple[] {
  return dice.list(0, dice.pick([0, 4, 8]), () => randomTriple(dice, dice.pick(THINGS), THINGS));
}

export function randomGraphs(dice: Dice): World['graphs'] {
  return dice.some(0, dice.pick([0, 0, 3]), GRAPHS).map((name) => ({
    name,
    triples: dice.list(1, 6, () => randomTriple(dice, dice.pick(THINGS), THINGS)),
  }));
}
