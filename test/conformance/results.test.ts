// Expected results read the same from every format.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { readResults, type Results } from '../../conformance/w3c/results.js';
import { iri, languageLiteral, literal } from '../../src/values/term.js';
import { XSD } from '../../src/values/vocabulary.js';
import { writeProject } from '../support/project.js';

const RS = 'PREFIX rs: <http://www.w3.org/2001/sw/DataAccess/tests/result-set#>';

function read(file: string, text: string): Promise<Results> {
  return readResults(pathToFileURL(join(writeProject({ [file]: text }), file)).href);
}

describe('expected results', () => {
  it.each(
    Object.entries({
      'r.srx': `<sparql><head><variable name="x"/><variable name='y'/></head><results>
        <result><binding name="x"><uri>urn:a</uri></binding>
          <binding name="y"><literal xml:lang="en">&lt;b&#x3E;</literal></binding></result>
        <!-- <result/> -->
        <result><binding name="y"><literal datatype="${XSD}integer">07</literal></binding></result>
        <result><binding name="x"><literal/></binding></result></results></sparql>`,
      'r.srj': JSON.stringify({
        head: { vars: ['x', 'y'] },
        results: {
          bindings: [
            { x: { type: 'uri', value: 'urn:a' }, y: { type: 'literal', value: '<b>', 'xml:lang': 'en' } },
            { y: { type: 'literal', value: '07', datatype: `${XSD}integer` } },
            { x: { type: 'literal', value: '' } },
          ],
        },
      }),
      'r.tsv': '?x\t?y\n<urn:a>\t"<b>"@en\n\t07\n""\t\n',
      'r.ttl': `${RS} [] a rs:ResultSet ; rs:resultVariable "x", "y" ; rs:solution
        [ rs:index 3 ; rs:binding [ rs:variable "x" ; rs:value "" ] ],
        [ rs:index 1 ; rs:binding [ rs:variable "x" ; rs:value <urn:a> ], [ rs:variable "y" ; rs:value "<b>"@en ] ],
        [ rs:index 2 ; rs:binding [ rs:variable "y" ; rs:value 07 ] ] .`,
    }),
  )('are read from %s', async (file, text) => {
    expect(await read(file, text)).toEqual({
      variables: ['x', 'y'],
      rows: [
        [iri('urn:a'), languageLiteral('<b>', 'en')],
        [null, literal('07', `${XSD}integer`)],
        [literal(''), null],
      ],
    });
  });

  it.each([
    ['r.srx', '<sparql><head/><boolean>false</boolean></sparql>'],
    ['r.srj', '{ "head": {}, "boolean": false }'],
    ['r.ttl', `${RS} [] a rs:ResultSet ; rs:boolean false .`],
  ])('of an ASK are read from %s', async (file, text) => {
    expect(await read(file, text)).toEqual({ variables: ['boolean'], rows: [[literal('false', `${XSD}boolean`)]] });
  });

  it('that are a graph are its set of triples', async () => {
    expect((await read('r.ttl', '<urn:a> <urn:b> "c", "c" .')).rows).toEqual([
      [iri('urn:a'), iri('urn:b'), literal('c')],
    ]);
  });
});
