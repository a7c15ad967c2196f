import { describe, expect, test } from 'vitest';
import { loadRdf } from '../../../src/languages/rdf/load.js';
import { spellTerm } from '../../../src/values/spell.js';

const RDF_XML = `<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY e "http://e/"> ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e/">
  <rdf:Description rdf:about="&e;s">
    <p xml:lang="en">one</p>
    <q rdf:resource="here"/>
  </rdf:Description>
</rdf:RDF>`;

async function read(name: string, text: string, base?: string): Promise<string[]> {
  const { triples, graphs } = await loadRdf({ name, text }, { base });
  return triples.map((triple) =>
    [triple.subject, triple.predicate, triple.object, graphs.get(triple)]
      .flatMap((term) => (term ? spellTerm(term, { '': 'http://e/' }) : []))
      .join(' '),
  );
}

describe('a document', () => {
  test.each([
    ['a.trig', '@prefix : <http://e/> . { :s :p 1 } :g { :s :p 2 }'],
    [
      'a.nq',
      ['"1"^^<#integer>', '"2"^^<#integer> <http://e/g>']
        .map((rest) => `<http://e/s> <http://e/p> ${rest.replace('#', 'http://www.w3.org/2001/XMLSchema#')} .`)
        .join('\n'),
    ],
    [
      'a.json',
      `{ "@context": { "@vocab": "http://e/", "@base": "http://e/" },
         "@graph": [{ "@id": "s", "p": 1 }, { "@id": "g", "@graph": { "@id": "s", "p": 2 } }] }`,
    ],
  ])('keeps its named graphs in %s', async (name, text) => {
    expect((await read(name, text)).sort()).toEqual([':s :p 1', ':s :p 2 :g']);
  });

  test('in RDF/XML is known by its opening, and tells the line of a triple', async () => {
    expect(await read('a.owl', `\uFEFF${RDF_XML}`)).toEqual([':s :p "one"@en', ':s :q <here>']);
    const { triples, locate } = await loadRdf({ name: 'a.owl', text: RDF_XML });
    expect(triples.map((triple) => locate(triple, 'object').line)).toEqual([5, 6]);
  });

  test('resolves relative IRIs against its own base, or else the given one, or leaves them', async () => {
    const json = '{ "@id": "s", "http://e/p": 9007199254740993 }';
    expect(await read('a.jsonld', json)).toEqual(['<s> :p 9007199254740993']);
    expect(await read('a.jsonld', json, 'http://e/g')).toEqual([':s :p 9007199254740993']);
    expect(await read('a.rdf', RDF_XML, 'http://e/g')).toContain(':s :q :here');
    expect(await read('a.ttl', '@base <http://e/> . <s> <p> <o> .', 'http://other/')).toEqual([':s :p :o']);
  });

  test('has blank nodes of its own, which are the same each time', async () => {
    const text = '{ "@id": "_:x", "http://e/p": {"http://e/q": 1} }';
    const [first, again, other] = await Promise.all(['a', 'a', 'b'].map((name) => read(name, text)));
    expect(again).toEqual(first);
    expect(other.filter((triple) => first.includes(triple))).toEqual([]);
  });

  test.each([
    ['RDF/XML with a wrong tag', RDF_XML.replace('</p>', '</r>'), 'syntax', 5, /not valid RDF\/XML/],
    ['RDF/XML that is cut short', RDF_XML.replace('</rdf:RDF>', ''), 'syntax', 7, /unclosed tag/],
    ['OWL/XML', '<?xml version="1.0"?>\n<Ontology xmlns="x"/>', 'unsupported', 1, /OWL\/XML/],
    ['broken JSON', '{ "@id": "s",\n}', 'syntax', 2, /not valid JSON/],
    ['broken JSON-LD', '{ "@id": 5 }', 'syntax', 1, /not valid JSON-LD/],
    ['a remote context', '{\n"@context": "http://e.invalid/c" }', 'unsupported', 2, /<http:\/\/e.invalid\/c>/],
  ])('is refused for %s', async (_, text, code, line, message) => {
    const loading = loadRdf({ name: 'a', text });
    await expect(loading).rejects.toThrow(message);
    await expect(loading).rejects.toMatchObject({ code, location: { file: 'a', line } });
  });
});
