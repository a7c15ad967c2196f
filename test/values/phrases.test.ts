import { expect, it } from 'vitest';
import { clipped } from '../../src/console/ui/format.js';
import { shortened } from '../../src/values/phrases.js';

it.each([shortened, clipped])('a long text is cut between characters', (cut) => {
  const cuts = [0, 1, 2, 3, 4, 5, 6].map((longest) => cut('a😀😀b', longest));
  expect(cuts).toEqual(['…', 'a…', 'a…', 'a😀…', 'a😀…', 'a😀😀…', 'a😀😀b']);
});
