// Reads the ontologies and queries of the REQUIEM suite, and those that Ontop added to it.

import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RdfXmlParser } from 'rdfxml-streaming-parser';

const RDF_TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
const OWL = 'http://www.w3.org/2002/07/owl#';

/** The IRIs of the classes, object properties and data properties that an ontology declares. */
async function readVocabulary(file) {
  const parser = new RdfXmlParser({ baseIRI: pathToFileURL(file).href });
  const quads = await createReadStream(file, 'utf8').pipe(parser).toArray();
  const declared = (type) => {
    const typed = quads.filter(({ predicate, object }) => predicate.value === RDF_TYPE && object.value === OWL + type);
    const iris = typed.flatMap(({ subject }) => (subject.termType === 'NamedNode' ? [subject.value] : []));
    return [...new Set(iris)].filter((iri) => !iri.startsWith(OWL));
  };
  return { classes: declared('Class'), links: declared('ObjectProperty'), attributes: declared('DatatypeProperty') };
}

/** From `Q(?0) <- Device(?0), assistsWith(?0,?1)`. Only the variables of the head are selected. */
function fromDatalog(rule, { classes, links }) {
  const iriOf = (name, iris) => {
    const iri = iris.find((each) => each.endsWith(`#${name}`));
    if (!iri) throw new Error(`the ontology does not declare ${name}, of ${rule}`);
    return `<${iri}>`;
  };
  const [head, ...atoms] = Array.from(rule.matchAll(/([\w-]+)\((.*?)\)/g), ([, name, list]) => [
    name,
    ...list.split(','),
  ]);
  const triples = atoms.map(([name, x, y]) =>
    y ? `${x} ${iriOf(name, links)} ${y}` : `${x} a ${iriOf(name, classes)}`,
  );
  return { head: `SELECT ${head.slice(1).join(' ')}`, pattern: triples.join(' . ') };
}

/** In queries.txt, a comment such as `// U/UX` names the ontologies of the rules below it. */
async function* requiemGroups(folder) {
  // One query misspells a class of V, which would leave nothing below it.
  const text = readFileSync(join(folder, 'queries.txt'), 'utf8').replace('Time-Dependant', 'Time-Dependent');
  for (const [, names, rules] of text.matchAll(/^\/\/ ([\w/]+)\s+((?:\/\/Q\(.*\s*)+)/gm)) {
    for (const name of names.split('/')) {
      const ontology = join(folder, `${name}.owl`);
      const vocabulary = await readVocabulary(ontology);
      const queries = rules.match(/Q\(.*/g).map((rule, i) => ({ name: `Q${i + 1}`, ...fromDatalog(rule, vocabulary) }));
      yield { name, ontology, vocabulary, queries };
    }
  }
}

async function* ontopGroups(folder) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.q'))) {
    const name = basename(file, '.q');
    const ontology = join(folder, `${name}.owl`);
    const [, ...items] = readFileSync(join(folder, file), 'utf8').split('[QueryItem=');
    const queries = items.map((item) => {
      const [, name, head, pattern] = /^"(.*?)"\]([^]*?)WHERE\s*\{([^]*)\}/.exec(item);
      return { name, head, pattern };
    });
    yield { name, ontology, vocabulary: await readVocabulary(ontology), queries };
  }
}

/** Yields each ontology with its queries. A query is its text up to WHERE, as `head`, and its `pattern`. */
export async function* readGroups(folder) {
  yield* requiemGroups(folder);
  yield* ontopGroups(join(folder, 'ontop-sparql'));
}
