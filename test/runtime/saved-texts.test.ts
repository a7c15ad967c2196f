// A project's own files, and texts that are sent to a server, as editors on Windows and old Macs save them.

import { describe, expect, it } from 'vitest';
import { replay } from '../../src/index.js';
import { readMonitor } from '../../src/monitors/index.js';
import { MonitorRun } from '../../src/runtime/monitor/run.js';
import { serverOf } from '../server/client.js';
import { ENCODINGS } from '../sources/saved.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';

const RML = 'PREFIX rml: <http://w3id.org/rml/>\n';
const FILES = {
  'ontide.yaml': `# Küche
streams:
  küche: { from: calls.trace, time: { unit: s } }
  graphs: graphs.trig
mappings: [rml.ttl, rules.obda]
ontologies: [a.ttl, b.owl]
data: site.jsonld
queries: [q.rq, events.rq, v.sql, m.tessla, n.lola]
`,
  'calls.trace': '# für\n1: x = 1\n1: who = "Jörg"\n2: x = 5\n',
  'graphs.trig': `${PREFIXES}# für\n:g { :a :b "Jörg" }\n:g <http://www.w3.org/ns/prov#generatedAtTime> "1970-01-01T00:00:01Z" .\n`,
  'rooms.csv': 'Räume\n\nID;Name\n1;Büro\n',
  'rooms.json': '[\n{ "id": 2, "name": "Küche" }\n]\n',
  'rml.ttl': `${PREFIXES}${RML}# für\n${['csv', 'json']
    .map(
      (format) => `:${format} rml:logicalSource [ rml:source [ rml:path "rooms.${format}" ] ] ;
  rml:subjectMap [ rml:template "${EX}{id}" ; rml:class :Büro ] ;
  rml:predicateObjectMap [ rml:predicate :name ; rml:objectMap [ rml:reference "name" ] ] .\n`,
    )
    .join('')}`,
  'rules.obda': `[PrefixDeclaration]\n:\t${EX}\n\n[MappingDeclaration] @collection [[\nmappingId für\ntarget :x{x} :größe {x} .\nsource SELECT x -- für\n  FROM küche\n]]\n`,
  'a.ttl': `${PREFIXES}# für\n:Büro rdfs:subClassOf :Räume .\n:3 a :Büro ; :name """zwei\nZeilen""" .\n`,
  'b.owl': `<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <rdf:Description rdf:about="${EX}Räume"><rdfs:subClassOf rdf:resource="${EX}Place"/></rdf:Description>
</rdf:RDF>\n`,
  'site.jsonld': `{\n"@id": "${EX}4", "@type": "${EX}Büro",\n"${EX}name": "5 €"\n}\n`,
  'q.rq': `${PREFIXES}# für\nSELECT ?name {\n  ?room a :Place ; :name ?name # für\n} ORDER BY ?name\n`,
  'events.rq': `${PREFIXES}SELECT ?o FROM NAMED WINDOW :w ON <graphs> [NOW]\nWHERE { WINDOW :w { :a :b ?o } }\n`,
  'v.sql': "-- für\nCREATE VIEW v AS\nSELECT who FROM küche -- für\nWHERE who = 'Jörg';\n",
  'm.tessla': '# für\nin x: Events[Int]\ndef y = x + 1\nout y\n',
  'n.lola': '// für\ninput x: Int64\ntrigger x > 2 "groß"\n',
};
const ANSWERS = [
  'events Jörg',
  'n_triggers groß',
  'q 5 €',
  'q Büro',
  'q Küche',
  'q zwei\nZeilen',
  'v Jörg',
  'y 2',
  'y 6',
];
const FAULTS = [
  ['ontide.yaml', 'data:', 'däta:'],
  ['rml.ttl', 'rml:class :Büro', 'rml:class :Büro ^'],
  ['rules.obda', ':größe {x}', ':größe {z}'],
  ['a.ttl', ':Räume .', ':Räume ^'],
  ['q.rq', '# für\n}', '^ }'],
  ['v.sql', "'Jörg';", "'Jörg' ^;"],
  ['m.tessla', 'x + 1', 'x + z'],
  ['n.lola', 'x > 2', 'z > 2'],
];

const EDITORS = [...Object.keys(ENCODINGS).map((encoding) => [encoding, '\r\n']), ['UTF-8', '\r'], ['UTF-16', '\n']];

async function answersTo(files, save = (text) => text) {
  const folder = writeProject(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])));
  const answers = [];
  for await (const { query, bindings } of replay(folder, { onBadRow: ({ message }) => answers.push(message) })) {
    answers.push(...bindings.map((binding) => `${query} ${Object.values(binding)[0].value}`));
  }
  return answers.sort();
}

it.each([
  ['s.csv', 'TIME,Air Speed\n1,3\n'],
  ['s.ndjson', '{"time":1,"Air Speed":3}\n'],
])("a monitor's input finds its column in another spelling in %s", async (name, rows) => {
  const yaml = `streams: { s: { from: ${name}, time: { column: time, unit: s } } }\nqueries: m.lola`;
  const monitor = 'input air_speed: Int64\noutput twice := 2 * air_speed';
  expect(await answersTo({ 'ontide.yaml': yaml, [name]: rows, 'm.lola': monitor })).toEqual(['twice 6']);
});

describe.each(EDITORS)('%s with %j', (encoding, end) => {
  const save = (text) => ENCODINGS[encoding](text.replaceAll('\n', end));

  it("gives the clean project's answers", async () => {
    expect(await answersTo(FILES, save)).toEqual(ANSWERS);
  });

  it('has its faults in the same places', async () => {
    for (const [name, right, wrong] of FAULTS) {
      const files = { ...FILES, [name]: FILES[name].replace(right, wrong) };
      const [clean, saved] = await Promise.all([undefined, save].map((way) => answersTo(files, way).catch((e) => e)));
      expect(clean.location.file).toContain(name);
      expect({ ...saved.location, file: name }).toEqual({ ...clean.location, file: name });
    }
  });

  it('is taken by a server', async () => {
    const url = await serverOf(writeProject({ 'ontide.yaml': '{}' }));
    const send = (method, path, type, text) =>
      fetch(url + path, { method, body: save(text), headers: { 'Content-Type': type } });
    const query = FILES['q.rq'].replace('?name {', '?room {').replace(':Place', ':Räume');
    expect((await send('PUT', '/ontology/a', 'text/turtle', FILES['a.ttl'])).status).toBe(201);
    expect((await send('PUT', '/queries/q', 'text/plain', query)).status).toBe(201);
    const { results } = await (await send('POST', '/sparql', 'application/sparql-query', query)).json();
    expect(results.bindings).toEqual([{ room: { type: 'uri', value: `${EX}3` } }]);
    const faulty = await send('PUT', '/queries/r', 'text/plain', '# für\nASK {\n "ü" ?p ) }');
    expect(await faulty.json()).toMatchObject({ line: 3, column: 9 });
  });

  it.each([
    ['a.trace', '# für\n1: s = "ü"\n1: x = 1.5\n'],
    ['a.csv', 'Title\nS;X;Time\nü;1,5;1\n;;\n#;NA;2\n'],
  ])('is a trace for a monitor in %s', (name, trace) => {
    const text = 'input x: Float64\ninput s: String\ntrigger x = 1.5 && s = "ü" "seen"';
    let printed = '';
    const run = new MonitorRun(readMonitor({ name: 'm.lola', text }, {}).specification, {
      name,
      write: (bytes) => (printed += bytes.toString()),
    });
    for (const byte of save(trace)) run.push(Buffer.of(byte));
    run.end();
    expect(printed.match(/seen/g)).toHaveLength(1);
  });
});
