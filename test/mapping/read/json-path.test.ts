import { describe, expect, it } from 'vitest';
import { parseJsonPath } from '../../../src/mapping/read/json-path.js';
import { select } from '../../../src/sources/documents/select.js';
import { faultOf } from '../../languages/support.js';

const DOCUMENT = {
  n: [0, 1, 2, 3, 4],
  'a b': { "it's": 1 },
  most: 2,
  rooms: [
    { id: 'a', size: 1, door: { id: 'd' } },
    { id: 'b', size: 2, open: false },
    { id: 'c', size: '3' },
  ],
};

const find = (name: string) => select(parseJsonPath({ name, location: { file: 'm', line: 1, column: 1 } }), DOCUMENT);

describe('JSONPath', () => {
  it.each([
    ['$.most', [2]],
    ['most', [2]],
    ["a b.it's", [1]],
    [String.raw`$["a b"]['it\'s']`, [1]],
    ['$.n[0, -1, 9]', [0, 4]],
    ['$.n[1:4:2]', [1, 3]],
    ['$.n[-2:]', [3, 4]],
    ['$.n[3:0:-2]', [3, 1]],
    ['$.n[::0]', []],
    ['$.rooms.*.id', ['a', 'b', 'c']],
    ['$..id', ['a', 'd', 'b', 'c']],
    ['$.rooms[?(@.size >= 2)].id', ['b']],
    ['$.rooms[?@.size < $.most].id', ['a']],
    ['$.rooms[?(@.open)].id', ['b']],
    ["$.rooms[?(!@.door && (@.id == 'a' || @.open != false))].id", ['c']],
    ['$.constructor', []],
    ['$.n.length', []],
  ])('follows %s', (path, found) => expect(find(path)).toEqual(found));

  it.each([
    ['$.n[*]]', 'syntax'],
    ['$.n[', 'syntax'],
    ['$.', 'syntax'],
    ['$.n[?(1)]', 'syntax'],
    ['$.n.length()', 'unsupported'],
    ['$.n[(@.length-1)]', 'unsupported'],
    ['$.rooms[?(@.id =~ /a/)]', 'unsupported'],
    ["$.rooms[?match(@.id, 'a')]", 'unsupported'],
  ])('refuses %s', (path, code) => expect(faultOf(() => find(path)).code).toBe(code));
});
