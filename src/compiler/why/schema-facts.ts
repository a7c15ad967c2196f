// Explains a match of the ontology's own triples: one that a document has, or a hierarchy that follows.

import type { Triple } from '../../languages/rdf/document.js';
import { forward } from '../../ontology/axiom.js';
import { owl, rdfs } from '../../ontology/owl-vocabulary.js';
import type { Term } from '../../values/term.js';
import { blank, RDF_TYPE } from '../../values/term.js';
import type { Probe } from './probe.js';
import { stepOf } from './proof-steps.js';
import type { Proof } from './prover.js';
import { Prover } from './prover.js';
import type { Step } from './report.js';
import { allSteps, eachOnce } from './report.js';
import type { Lookup, StatedTriple } from './stated.js';

const HIERARCHIES = new Map([
  [rdfs('subClassOf'), { isClass: true, isMutual: false }],
  [owl('equivalentClass'), { isClass: true, isMutual: true }],
  [rdfs('subPropertyOf'), { isClass: false, isMutual: false }],
  [owl('equivalentProperty'), { isClass: false, isMutual: true }],
]);

const [X, Y] = [blank('x'), blank('y')];

/** One class or property is below another if, with a single fact of the first supposed, that of the second follows. */
async function inclusion(probe: Probe, sub: Term, sup: Term, isClass: boolean): Promise<Step[]> {
  const { axioms, pause } = probe.inquiry;
  const supposed = { subject: X, predicate: isClass ? RDF_TYPE : sub, object: isClass ? sub : Y, rows: [] };
  const find = (_: unknown, { subject = X, predicate, object = supposed.object }: Lookup): Promise<StatedTriple[]> =>
    Promise.resolve(subject === X && predicate === supposed.predicate && object === supposed.object ? [supposed] : []);
  const graph = { windows: [], graphs: [] };
  const prover = new Prover({
    axioms,
    pause,
    graph,
    stated: { find },
    members: () => Promise.resolve([]),
    lasting: () => Promise.resolve([]),
  });
  const proof = await prover.search<Proof>((give) => {
    if (isClass) prover.isA(X, sup, (_, found) => give(found));
    else prover.values(X, forward(sup), Y, (_, found) => give(found));
  });
  const steps = proof ? allSteps([stepOf(proof, probe, prover.implied)]) : [];
  const used = eachOnce(steps.flatMap(({ axiom }) => axiom ?? [])).reverse();
  return used.map((axiom) => ({ kind: 'axiom', text: axiom.text, axiom }));
}

export async function schemaFact(probe: Probe, triple: Triple): Promise<Step | undefined> {
  const { subject, predicate, object } = triple;
  const { words, inquiry } = probe;
  const text = `${words.term(subject)} ${words.property(predicate)} ${words.term(object)}`;
  const document = inquiry.origins.triple(triple);
  if (document) return { kind: 'fact', text, document };
  const hierarchy = HIERARCHIES.get(predicate);
  if (!hierarchy) return undefined;
  if (subject === object) return { kind: 'note', text: `${text}, as each class and property is below itself` };
  const because = await inclusion(probe, subject, object, hierarchy.isClass);
  if (hierarchy.isMutual) because.push(...(await inclusion(probe, object, subject, hierarchy.isClass)));
  return { kind: 'fact', text, because };
}
