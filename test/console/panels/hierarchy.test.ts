import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hierarchyOf, search, type Entry, type Group } from '../../../src/console/ontology/hierarchy.js';
import {
  revealing,
  rowsOf,
  toggled,
  withAncestors,
  type Openings,
  type Row,
} from '../../../src/console/ontology/outline.js';

const NS = 'http://example.org/';
const SEEDED = { seed: 1, numRuns: 200 };
const NONE: Openings = new Map();

function entry(name: string, parents: string[] = [], label?: string): Entry {
  return { iri: NS + name, label, parents: parents.map((parent) => NS + parent), sources: [], possibleSources: [] };
}

const namesOf = ({ members }: Group) => members.map(({ iri }) => iri.slice(NS.length)).join('=');
const drawn = (rows: Row[]) =>
  rows.map(({ level, group, open }) => '.'.repeat(level - 1) + namesOf(group) + (open === false ? '+' : ''));

const anyEntries = fc.array(fc.array(fc.nat(11), { maxLength: 3 }), { minLength: 1, maxLength: 10 }).map((lists) =>
  lists.map((parents, at) =>
    entry(
      `c${at}`,
      parents.map((parent) => `c${parent}`),
    ),
  ),
);

describe('a hierarchy', () => {
  const plant = hierarchyOf([
    entry('Trip', ['Failure', 'Stop']),
    entry('FlameOut', ['Trip']),
    entry('Stop', ['Halt', 'Unlisted']),
    entry('Halt', ['Stop']),
    entry('Failure'),
  ]);

  it('lists a class under each parent, opens it under one, and gives equivalent classes one row', () => {
    const rows = rowsOf(plant, { openings: NONE, unfolded: true });
    expect(drawn(rows)).toEqual(['Failure', '.Trip', '..FlameOut', 'Halt=Stop', '.Trip+']);
    const moved = rowsOf(plant, { openings: toggled(NONE, rows[4]), unfolded: true });
    expect(drawn(moved)).toEqual(['Failure', '.Trip+', 'Halt=Stop', '.Trip', '..FlameOut']);
    expect(moved.map(({ position, siblings }) => `${position}/${siblings}`)).toEqual([
      '1/2',
      '1/1',
      '2/2',
      '1/1',
      '1/1',
    ]);
  });

  it('shows only the way to what was found', () => {
    const only = withAncestors([plant.groupOf.get(`${NS}Trip`)!]);
    expect(drawn(rowsOf(plant, { openings: NONE, unfolded: true, only }))).toEqual([
      'Failure',
      '.Trip',
      'Halt=Stop',
      '.Trip',
    ]);
  });

  it('groups just the terms that are above each other', () => {
    fc.assert(
      fc.property(anyEntries, (entries) => {
        const { groupOf } = hierarchyOf(entries);
        const above = (iri: string) => {
          const all = new Set([iri]);
          for (const each of all)
            entries.find((other) => other.iri === each)?.parents.forEach((parent) => all.add(parent));
          return all;
        };
        for (const { iri: a } of entries) {
          for (const { iri: b } of entries) {
            expect(groupOf.get(a) === groupOf.get(b)).toBe(above(a).has(b) && above(b).has(a));
            expect(withAncestors([groupOf.get(a)!]).has(groupOf.get(b)!)).toBe(above(a).has(b));
          }
        }
      }),
      SEEDED,
    );
  });

  it('can reveal any term, and never has two rows with one key, whatever has been toggled', () => {
    fc.assert(
      fc.property(anyEntries, fc.array(fc.nat()), fc.boolean(), (entries, clicks, unfolded) => {
        const hierarchy = hierarchyOf(entries);
        let openings = NONE;
        for (const click of clicks) {
          const rows = rowsOf(hierarchy, { openings, unfolded });
          expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
          openings = toggled(openings, rows[click % rows.length]);
        }
        for (const group of hierarchy.groups) {
          const rows = rowsOf(hierarchy, { openings: revealing(openings, group), unfolded });
          expect(rows.some((row) => row.group === group)).toBe(true);
        }
      }),
      SEEDED,
    );
  });

  it('has a row for each link of a ladder that is too deep to recurse on, and has too many paths to list', () => {
    const depth = 10_000;
    const rungs = Array.from({ length: depth }, (_, at) =>
      ['a', 'b'].map((side) => entry(side + at, at + 1 < depth ? [`a${at + 1}`, `b${at + 1}`] : [])),
    );
    expect(rowsOf(hierarchyOf(rungs.flat()), { openings: NONE, unfolded: true })).toHaveLength(2 + 4 * (depth - 1));
  });
});

describe('a search', () => {
  const entries = [entry('Air_Temperature_Sensor'), entry('SensorKit'), entry('Sensor'), entry('X17', [], 'Heat pump')];
  const found = (text: string) =>
    search(entries, text, (iri) => iri.replace(NS, 'ex:')).map(({ iri }) => iri.slice(NS.length));

  it.each([
    ['sensor', ['Sensor', 'SensorKit', 'Air_Temperature_Sensor']],
    ['sensor air', ['Air_Temperature_Sensor']],
    ['airtemp', ['Air_Temperature_Sensor']],
    ['PUMP', ['X17']],
    ['ex:X', ['X17']],
    [`${NS}SensorK`, ['SensorKit']],
    ['example', []],
    ['.*(', []],
  ])('for %s gives %j', (text, names) => expect(found(text)).toEqual(names));
});
