// Random temporal axioms over sensors. Each defines a class from earlier ones, so few are recursive.

import { isRecursiveInTime } from '../../reference/lasting/dependencies.js';
import type { Axiom, ClassExpression, Limit, Term, Threshold } from '../../reference/scenario.js';
import { XSD, literal } from '../../reference/terms.js';
import { integer } from '../../reference/values.js';
import type { Dice } from '../generate/dice.js';
import { MADE_BY, NEAR, type Plant, SENSOR, VALUE } from '../generate/sensors.js';
import { MEASURES, named } from '../generate/vocabulary.js';

const subclass = (left: ClassExpression, right: Term): Axiom => ({ kind: 'subClassOf', left, right });

class TemporalAxiomMaker {
  readonly axioms: Axiom[] = [];
  readonly defined: Term[] = [];
  readonly #dice: Dice;
  readonly #plant: Plant;
  readonly #measures: readonly Term[];

  constructor(dice: Dice, plant: Plant) {
    this.#dice = dice;
    this.#plant = plant;
    this.#measures = MEASURES.slice(0, dice.pick([1, 1, 1, 2]));
    if (this.#measures.length > 1) this.axioms.push({ kind: 'subPropertyOf', left: VALUE, right: MEASURES[1] });
  }

  define(isLast: boolean): void {
    const dice = this.#dice;
    const isNew = this.defined.length === 0 || dice.chance(0.85);
    const name = isNew ? named(`T${this.defined.length}`) : dice.pick(this.defined);
    const isRigid = dice.chance(0.15);
    const isTemporal = !isRigid && dice.chance(isLast ? 0.75 : 0.55);
    this.axioms.push(subclass(isTemporal ? this.#temporal(1) : this.#condition(1), name));
    if (isRigid && isNew) this.axioms.push({ kind: 'RigidClass', term: name });
    if (isNew) this.defined.push(name);
  }

  /** About the names that the streams give. */
  background(): Axiom {
    const dice = this.#dice;
    const [one, other] = dice.some(2, 2, this.#plant.names.classes);
    return dice.weighted<Axiom>(
      [3, () => subclass(one, other)],
      [2, () => subclass(dice.pick(this.defined), one)],
      [2, () => ({ kind: 'RigidClass', term: one })],
      [3, () => ({ kind: 'RigidProperty', term: NEAR })],
      [1, () => ({ kind: 'RigidProperty', term: dice.pick([VALUE, MADE_BY]) })],
      [1, () => ({ kind: dice.pick(['domain', 'range']), left: NEAR, right: one })],
      [1, () => ({ kind: 'subPropertyOf', left: NEAR, right: dice.pick(['', '^']) + named('r') })],
    );
  }

  #threshold(): Threshold {
    const dice = this.#dice;
    const isOfIntegers = dice.chance(0.12);
    const bound = (level: number): Term =>
      isOfIntegers || dice.chance(0.75)
        ? integer(level)
        : literal(`${level}.5`, `<${XSD}${dice.pick(['decimal', 'double'])}>`);
    const limits: [Limit, Term][] = [
      [dice.pick(['above', 'atLeast']), bound(dice.between(0, 2))],
      [dice.pick(['below', 'atMost']), bound(dice.between(2, 4))],
    ];
    const role = dice.pick(this.#measures);
    return { kind: 'threshold', role, limits: dice.some(1, dice.pick([1, 1, 2]), limits), isOfIntegers };
  }

  /** Of a sensor. */
  #measured(): ClassExpression {
    const threshold = this.#threshold();
    return this.#plant.hasObservations ? { kind: 'some', role: `^${MADE_BY}`, filler: threshold } : threshold;
  }

  #condition(depth: number): ClassExpression {
    const dice = this.#dice;
    const inner = (): ClassExpression => this.#condition(depth - 1);
    const nests = depth > 0 ? 1 : 0;
    return dice.weighted<ClassExpression>(
      [8, () => this.#measured()],
      [6, () => dice.pick(this.#plant.names.classes)],
      [this.defined.length > 0 ? 10 : 0, () => dice.pick(this.defined)],
      [2 * nests, () => ({ kind: 'and', parts: [inner(), dice.chance(0.25) ? SENSOR : inner()] })],
      [2 * nests, () => ({ kind: 'and', parts: [inner(), this.#temporal(depth - 1)] })],
      [nests, () => ({ kind: 'or', parts: [inner(), inner()] })],
      [2 * nests, () => ({ kind: 'some', role: dice.pick(['', '^']) + NEAR, filler: inner() })],
      [nests, () => ({ kind: 'some', role: NEAR, filler: this.#temporal(depth - 1) })],
      [2 * nests, () => this.#temporal(depth - 1)],
    );
  }

  #temporal(depth: number): ClassExpression {
    const kind = this.#dice.pick(['was', 'hasBeen', 'from']);
    if (kind === 'from') return { kind, parts: [this.#condition(depth), this.#condition(depth)] };
    return { kind, parts: [this.#condition(depth)], length: this.#dice.between(1, 4) };
  }
}

/** Also gives the classes that they define, those that rest on the most last. */
export function randomTemporalAxioms(dice: Dice, plant: Plant): { axioms: Axiom[]; defined: Term[] } {
  for (;;) {
    const maker = new TemporalAxiomMaker(dice, plant);
    for (let left = dice.pick([1, 1, 2, 2, 3, 4]); left > 0; left--) maker.define(left === 1);
    const axioms = [...maker.axioms, ...dice.list(0, dice.pick([0, 2]), () => maker.background())];
    if (!isRecursiveInTime(axioms)) return { axioms, defined: maker.defined };
  }
}
