// Random property paths that a triple with a given predicate matches.

import type { Term } from '../../reference/scenario.js';
import { TYPE } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { LINKS } from './vocabulary.js';

/** `mayBeEmpty` allows paths that also match with no step at all. */
export function randomPath(dice: Dice, predicate: Term, mayBeEmpty: boolean): string {
  const link = (): string => `${dice.pick(['', '', '^'])}${dice.pick(LINKS)}`;
  const other = (): Term => dice.pick([TYPE, ...LINKS].filter((name) => name !== predicate));
  const repeat = (): string => dice.pick(mayBeEmpty ? ['+', '+', '*', '?'] : ['+']);
  const negated = (): string => dice.pick([`!${other()}`, `!(${other()}|${other()})`, `!(${other()}|^${other()})`]);
  // Oxigraph counts a pair that a negated set matches by two properties now once, now twice. Under a repeat it is
  // always once, so these forms stand only there.
  const body = (): string =>
    dice.weighted(
      [6, () => predicate],
      [3, () => `(${predicate}|${link()})`],
      [1, () => `(${predicate}/(${link()})?)`],
      [1, () => `(${predicate}/${link()})`],
      [1, () => `(${predicate}+|${link()})`],
      [2, () => `(${negated()})`],
    );
  return dice.weighted(
    [8, () => body() + repeat()],
    [2, () => `${predicate}/${body()}${repeat()}`],
    [1, () => `${predicate}/^${predicate}`],
    [1, () => `(${negated()})${repeat()}`],
  );
}
