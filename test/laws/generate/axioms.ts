// Random ontologies, cycles included.

import { Chase } from '../../reference/chase.js';
import { namesIn } from '../../reference/names.js';
import { existentialsIn, isInference, rulesOf } from '../../reference/rules.js';
import type { Axiom, ClassExpression, Role, Term, Triple } from '../../reference/scenario.js';
import { LITERAL, THING, TYPE, XSD, literal } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { CLASSES, EVERY_NAME, LINKS, MEASURES, PROPERTIES, type Vocabulary } from './vocabulary.js';

/** OWL 2 QL; the axioms beyond it, with no existentials on the right; or both. */
export type Profile = 'ql' | 'inference' | 'mixed';

const some = (role: Role, filler: ClassExpression): ClassExpression => ({ kind: 'some', role, filler });
const subclass = (left: ClassExpression, right: ClassExpression): Axiom => ({ kind: 'subClassOf', left, right });

class AxiomMaker {
  readonly #dice: Dice;
  readonly #names: Vocabulary;

  constructor(dice: Dice, names: Vocabulary) {
    this.#dice = dice;
    this.#names = names;
  }

  /** In OWL 2 QL, and implies no individual. */
  hierarchy(): Axiom {
    const dice = this.#dice;
    return dice.weighted<Axiom>(
      [8, () => subclass(this.#basic(), this.#class())],
      [
        1,
        () =>
          subclass(
            this.#basic(),
            this.#junction('and', () => this.#class()),
          ),
      ],
      [1, () => ({ kind: 'equivalentClass', left: this.#class(), right: this.#class() })],
      [4, () => ({ kind: 'subPropertyOf', left: this.#link(), right: this.#role() })],
      [1, () => ({ kind: 'subPropertyOf', left: dice.pick(MEASURES), right: dice.pick(MEASURES) })],
      [1, () => ({ kind: 'equivalentProperty', left: this.#link(), right: this.#link() })],
      [2, () => ({ kind: 'inverseOf', left: this.#link(), right: this.#link() })],
      [2, () => ({ kind: 'domain', left: dice.pick([this.#link(), this.#link(), ...MEASURES]), right: this.#class() })],
      [2, () => ({ kind: 'range', left: this.#link(), right: this.#class() })],
      [2, () => ({ kind: 'Symmetric', property: this.#link() })],
      [1, () => ({ kind: 'Reflexive', property: this.#link() })],
    );
  }

  existential(): Axiom {
    const dice = this.#dice;
    return dice.weighted<Axiom>(
      [12, () => subclass(this.#basic(), this.#implying(0))],
      [2, () => subclass(this.#basic(), { kind: 'and', parts: [this.#class(), this.#implying(0)] })],
      [2, () => ({ kind: 'equivalentClass', left: this.#class(), right: some(this.#role(), THING) })],
      [2, () => ({ kind: dice.pick(['domain', 'range']), left: this.#link(), right: this.#implying(0) })],
    );
  }

  /** With `mayImply`, a definition may also imply individuals. */
  inference(mayImply: boolean): Axiom {
    const dice = this.#dice;
    const part = (): ClassExpression => (dice.chance(0.7) ? this.#class() : this.#value());
    const defining = (): ClassExpression =>
      dice.weighted<ClassExpression>(
        [2, () => this.#junction('and', part)],
        [1, () => this.#value()],
        [mayImply ? 3 : 0, () => some(this.#role(), this.#class())],
        [mayImply ? 4 : 0, () => ({ kind: 'and', parts: [this.#class(), some(this.#role(), this.#class())] })],
      );
    return dice.weighted<Axiom>(
      [4, () => ({ kind: 'Transitive', property: this.#link() })],
      [
        4,
        () => ({
          kind: 'chain',
          roles: dice.list(2, dice.pick([2, 2, 3]), () => this.#role()),
          property: this.#link(),
        }),
      ],
      [9, () => subclass(this.#testing(0), this.#class())],
      [2, () => subclass(dice.chance(0.7) ? this.#basic() : this.#testing(1), this.#value())],
      [mayImply ? 6 : 3, () => ({ kind: 'equivalentClass', left: this.#class(), right: defining() })],
      [mayImply ? 1 : 0, () => subclass(this.#testing(0), this.#implying(1))],
      [mayImply ? 1 : 0, () => subclass(this.#class(), some(this.#role(), this.#value()))],
    );
  }

  #class(): Term {
    return this.#dice.pick(this.#names.classes);
  }

  #link(): Term {
    return this.#dice.pick(this.#names.links);
  }

  #role(): Role {
    return (this.#dice.chance(0.3) ? '^' : '') + this.#link();
  }

  #junction(kind: 'and' | 'or', part: () => ClassExpression): ClassExpression {
    return { kind, parts: this.#dice.list(2, this.#dice.pick([2, 2, 2, 3]), part) };
  }

  #value(): ClassExpression {
    const dice = this.#dice;
    if (dice.chance(0.7)) return { kind: 'value', role: this.#role(), value: dice.pick(this.#names.things) };
    return { kind: 'value', role: dice.pick(MEASURES), value: literal(dice.pick(['1', '2']), `<${XSD}integer>`) };
  }

  /** What OWL 2 QL allows on the left. */
  #basic(): ClassExpression {
    return this.#dice.weighted<ClassExpression>(
      [20, () => this.#class()],
      [6, () => some(this.#role(), THING)],
      [1, () => some(this.#dice.pick(MEASURES), LITERAL)],
      [1, () => THING],
    );
  }

  #implying(depth: number): ClassExpression {
    const dice = this.#dice;
    const inner = (): ClassExpression => (dice.chance(0.5) ? this.#class() : this.#implying(depth + 1));
    return dice.weighted(
      [4, () => some(this.#role(), THING)],
      [8, () => some(this.#role(), this.#class())],
      [depth < 2 ? 1 : 0, () => some(this.#role(), this.#implying(depth + 1))],
      [depth < 1 ? 2 : 0, () => some(this.#role(), this.#junction('and', inner))],
      [2, () => some(dice.pick(MEASURES), dice.pick([LITERAL, `<${XSD}integer>`]))],
    );
  }

  #testing(depth: number): ClassExpression {
    const dice = this.#dice;
    const inner = (): ClassExpression => (depth > 0 || dice.chance(0.7) ? this.#class() : this.#testing(1));
    return dice.weighted(
      [4, () => this.#junction('and', () => (dice.chance(0.15) ? some(this.#role(), THING) : inner()))],
      [5, () => some(this.#role(), inner())],
      [2, () => this.#value()],
      [1, () => this.#junction('or', inner)],
    );
  }
}

/** Whether the chase of one individual, which is in every class and role, stays small enough to be quick. */
function isSlender(axioms: readonly Axiom[], names: Vocabulary, most: number): boolean {
  const rules = axioms.flatMap(rulesOf);
  const [it] = names.things;
  const facts = [
    ...names.classes.map((name): Triple => [it, TYPE, name]),
    ...[...names.links, ...MEASURES].map((name): Triple => [it, name, it]),
  ];
  const deepest = 5 + (rules.some(isInference) ? existentialsIn(rules).length : 0);
  const depths = Array.from({ length: deepest }, (_, index) => index + 1);
  // Chains can link every individual to every other, and the chase then takes cubic time.
  const mostFacts = rules.some(isInference) ? 3 * most : Infinity;
  return depths.every((depth) => {
    const chase = new Chase(facts, rules, { depth, names: namesIn([]) });
    return chase.individuals.size <= most && chase.triples().length <= mostFacts;
  });
}

/** Whether a fact about one individual leads to more when inference also reaches what it implies. */
function infersThroughImplied(axioms: readonly Axiom[], { classes, links, things }: Vocabulary): boolean {
  const facts = [
    ...classes.map((name, at): Triple => [`_:member${at}`, TYPE, name]),
    ...links.map((name, at): Triple => [things[at % things.length], name, `_:value${at}`]),
  ];
  const sizeOf = (infersAmongNamed: boolean): number =>
    new Chase(facts, axioms.flatMap(rulesOf), { depth: 1, names: namesIn([]), infersAmongNamed }).triples().length;
  return sizeOf(false) > sizeOf(true);
}

/** With `isAimed`, a mixture's inference axioms do reach its implied individuals. */
export function randomAxioms(dice: Dice, names: Vocabulary, profile: Profile, isAimed: boolean): Axiom[] {
  const maker = new AxiomMaker(dice, names);
  // Chains and fixed values are what most often make a mixture incomplete, and little can be asked of it then.
  const isClassesOnly = profile === 'mixed' && dice.chance(0.6);
  const inference = (): Axiom => {
    const axiom = maker.inference(profile === 'mixed');
    return isClassesOnly && /"(chain|Transitive|value)"/.test(JSON.stringify(axiom)) ? inference() : axiom;
  };
  for (;;) {
    const axioms = [
      ...dice.list(0, dice.pick([2, 4]), () => maker.hierarchy()),
      ...(profile === 'inference' ? [] : dice.list(1, profile === 'ql' ? 4 : 2, () => maker.existential())),
      ...(profile === 'ql' ? [] : dice.list(1, profile === 'mixed' ? 3 : 4, inference)),
    ];
    if (isAimed && profile === 'mixed' && !infersThroughImplied(axioms, names)) continue;
    if (isSlender(axioms, names, profile === 'ql' ? 200 : 40)) return dice.some(axioms.length, axioms.length, axioms);
  }
}

/** Hierarchies that heed no difference between things and values, at times with existentials or with inference. */
export function randomLooseAxioms(dice: Dice): Axiom[] {
  const pair = (lefts: readonly Term[], rights = lefts): { left: Term; right: Term } => ({
    left: dice.pick(lefts),
    right: dice.pick(rights),
  });
  const maker = new AxiomMaker(dice, EVERY_NAME);
  const hierarchy = dice.list(0, 6, () =>
    dice.weighted<Axiom>(
      [4, () => ({ kind: 'subClassOf', ...pair(CLASSES) })],
      [4, () => ({ kind: 'subPropertyOf', ...pair(dice.pick([LINKS, MEASURES, MEASURES, PROPERTIES])) })],
      [1, () => ({ kind: 'equivalentProperty', ...pair(dice.pick([LINKS, MEASURES])) })],
      [2, () => ({ kind: 'inverseOf', ...pair(LINKS) })],
      [2, () => ({ kind: 'domain', ...pair(PROPERTIES, CLASSES) })],
      [2, () => ({ kind: 'range', ...pair(dice.pick([LINKS, PROPERTIES]), CLASSES) })],
      [6, () => maker.hierarchy()],
    ),
  );
  const more = dice.weighted(
    [2, () => []],
    [1, () => dice.list(1, 2, () => maker.existential())],
    [1, () => dice.list(1, 2, () => maker.inference(false))],
  );
  return isSlender([...hierarchy, ...more], EVERY_NAME, 20) ? [...hierarchy, ...more] : hierarchy;
}
