// What is said of temporal axioms that are written wrongly, or cannot be used in full.

import { expect, test } from 'vitest';
import { leftOut, statusOf } from '../../../src/ontology/read/usage.js';
import { and, changes, compiled, from, hasBeen, HOT, some, sub, temp, was } from './site.js';

async function lacking(axioms: string): Promise<string[]> {
  const { compiler } = await compiled({ axioms: HOT + axioms });
  const usages = compiler.usages.filter(({ omissions }) => omissions.length > 0);
  return usages.map((usage) => `${statusOf(usage)}: ${leftOut(usage.omissions)}`);
}

const SOON = '[ ontide:willBe :Hot ; ontide:within "PT1S" ]';
const nested = (depth: number): string => (depth === 0 ? ':Hot' : hasBeen(nested(depth - 1), depth));

test.each([
  [sub(':C', was(':Hot', 1)), /^unused: a temporal operator \(ontide:was\) as a superclass, since answers already/],
  [`:C owl:equivalentClass ${hasBeen(':Hot', 1)} .`, /^partly used: a temporal operator \(ontide:hasBeen\) as a super/],
  [sub(':C', SOON), /^unused: a future operator \(ontide:willBe\), since answers already given would have to change$/],
  [sub(was('[ ontide:always :Hot ]', 1), ':C'), /^unused: a future operator \(ontide:always\)/],
  [sub('[ ontide:was :Hot ]', ':C'), /^unused: ontide:was without exactly one class and one ontide:within/],
  [sub('[ ontide:was :Hot ; ontide:for "PT1S" ]', ':C'), /^unused: ontide:for without ontide:hasBeen/],
  [sub('[ ontide:was :Hot ; ontide:within "P1M" ]', ':C'), /^unused: ontide:was with no duration/],
  [sub('[ ontide:was :Hot ; ontide:within 5 ]', ':C'), /^unused: ontide:was with no duration/],
  [sub(hasBeen(':Hot', 0), ':C'), /^unused: ontide:hasBeen with no duration/],
  [sub(temp('ontide:above "90"'), ':C'), /^unused: a threshold that is no number/],
  [sub('[ ontide:above 90 ]', ':C'), /^unused: a threshold without a property/],
  [sub(temp('ontide:above 1 ; ontide:belwo 5'), ':C'), /^unused: an expression with the unknown term ontide:belwo/],
  [sub(from(':Hot', '[ owl:complementOf :Hot ]'), ':C'), /^unused: a complement/],
  [sub(was(':C', 1), ':C'), /^unused: recursion through time/],
  [sub(`[ owl:unionOf (:Hot ${was(some(':link', ':C'), 1)}) ]`, ':C'), /^partly used: recursion through time/],
  [sub(was(and(':Start', ':Hot'), 1), ':Start'), /^partly used: recursion through time \(a class that it both reads/],
  [sub(and(':Sensor', ':Hot'), ':Fault') + sub(was(':Fault', 1), ':Sensor'), /^partly used: recursion through time/],
  [`:C a ontide:RigidClass . ${sub(some(':link', ':C'), ':C')}`, /^partly used: recursion through time/],
  [sub(':Start', some(':has', ':Hot')) + sub(was(':Hot', 1), ':C'), /^partly used: its effect on implied individuals/],
  [sub(was(and(':Hot', ':Reset'), 1), ':C'), /^partly used: a definition that needs two streams at once/],
  [sub(from(':Hot', ':Reset'), ':C'), /^partly used: the end, on stream other, of a fact that stream s starts/],
  [
    sub(some(':temp', '[ owl:onDatatype xsd:decimal ; owl:withRestrictions ([ xsd:minExclusive 1 ]) ]'), ':C'),
    /^partly used: a threshold that the mapped values cannot meet \(they are xsd:double/,
  ],
])('%s', async (axioms, expected) => {
  expect(await lacking(axioms)).toEqual([expect.stringMatching(expected)]);
});

test('nesting that would multiply the plan is reported', async () => {
  expect(await lacking(sub(nested(12), ':C'))).toEqual(['unused: a temporal expression whose plan is too large']);
});

test.each([
  sub(was(':Hot', 1), ':Sensor') + sub(':Sensor', some(':temp', 'xsd:double')),
  `:C a ontide:RigidClass ; owl:equivalentClass ${and(':Start', ':Hot')} .`,
  ':link a ontide:RigidProperty , owl:TransitiveProperty , owl:SymmetricProperty .',
  `:a a :Sensor . ${sub(hasBeen(and(':Sensor', ':Hot'), 1), ':C')} ${sub(':C', ':Sensor')}`,
  `:a a :Sensor . ${sub(and(':Sensor', ':Hot'), ':A')} ${sub(was(':A', 1), ':Sensor')}`,
  `${was(':Hot', 1)} owl:disjointWith :Start .`,
])('this is used in full: %s', async (axioms) => {
  expect(await lacking(axioms)).toEqual([]);
});

test('a query that a gap touches has a warning, and no other does', async () => {
  const axioms = HOT + sub(from(':Hot', ':Reset'), ':Alarm') + sub(':Alarm', ':C');
  const [warning] = (await compiled({ axioms })).query.warnings;
  expect(warning.hint).toMatch(/o\.ttl:4: \[ ontide:from :Hot[^]*bring them into one with a CONSTRUCT query/);
  expect((await compiled({ axioms, query: changes('ISTREAM', '?x a :Hot') })).query.warnings).toEqual([]);
});

test('a misspelt term has a warning at its place, and the vocabulary makes no static fact', async () => {
  const { project } = await compiled({ axioms: `:C a ontide:RigidClass .\n:D a ontide:rigidClas . ${HOT}` });
  expect(project.ontology.facts).toHaveLength(1);
  expect(project.ontology.warnings).toMatchObject([{ location: { line: 3 }, hint: 'Did you mean ontide:RigidClass?' }]);
});

test('temporal axioms change nothing in the plan of a query that they do not bear on', async () => {
  const site = { axioms: HOT, query: changes('ISTREAM', '?x a :Hot') };
  const plans = await Promise.all([site, { ...site, axioms: HOT + sub(was(':Hot', 1), ':C') }].map(compiled));
  expect(plans[1].query.program.plan).toEqual(plans[0].query.program.plan);
});
