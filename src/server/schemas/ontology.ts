// The replies about the ontology, the static data and the vocabulary.

import * as z from 'zod';
import type { ChangeReport } from '../../client/protocol.js';
import { binding, count, names, remark, time, version } from './common.js';

const documentEntry = z
  .object({ name: z.string(), type: z.string(), graph: z.string().optional(), triples: count })
  .meta({ id: 'DocumentEntry' });

export const documents = z.object({ version, documents: z.array(documentEntry) }).meta({ id: 'Documents' });

const counts = z.object({ used: count, partlyUsed: count, unused: count });

const lacking = z
  .object({
    kind: z.string(),
    axiom: z.string(),
    file: z.string(),
    line: count,
    column: count,
    leftOut: z.string(),
    queries: names,
  })
  .meta({ id: 'LackingAxiom' });

export const ontologyReport = documents
  .extend({
    axioms: count,
    counts,
    kinds: z.array(counts.extend({ kind: z.string(), queries: names })),
    partlyUsed: z.array(lacking),
    unused: z.array(lacking),
    warnings: z.array(remark),
  })
  .meta({ id: 'OntologyReport' });

const effect = z.object({
  query: z.string().describe("What its `results` messages call it, for a subscription's own text too."),
  time: time.optional(),
  gained: count,
  lost: count,
  added: z.array(binding).describe('The first 100.'),
  removed: z.array(binding),
});

export const newJob = z.object({
  query: z.string(),
  id: z.string().optional().describe('A dry run starts no job.'),
  from: time.optional().describe('Its first instant. Absent if the query has had none.'),
});

export const change = z
  .object({
    dryRun: z.literal(true).optional(),
    name: z.string().describe("The document's."),
    version,
    replanned: names,
    warnings: z.array(remark),
    jobs: z.array(newJob).optional().describe('The Flink jobs that replace those of deployed queries.'),
    queries: z.array(effect).optional().describe('In a dry run, one for each of `replanned`.'),
  })
  .meta({ id: 'Change' }) satisfies z.ZodType<ChangeReport>;

const shape = z.object({
  classes: names,
  properties: z.array(
    z.object({
      iri: z.string(),
      type: z.enum(['uri', 'literal', 'bnode']).optional(),
      datatype: z.string().optional(),
    }),
  ),
});

const source = z
  .object({
    name: z.string(),
    aliases: names.optional().describe('Other names and IRIs by which queries may call it.'),
    columns: z.array(z.object({ name: z.string(), type: z.string() })).describe('None for an RDF stream.'),
    time: z.string().optional().describe('The column with the event time.'),
    key: names.optional(),
    shapes: z.array(shape).describe('What the mappings say of each kind of subject.'),
    rdf: z.literal(true).optional(),
    query: z.string().optional().describe('The query whose output it is.'),
  })
  .meta({ id: 'Source' });

const vocabularyTerm = z
  .object({
    iri: z.string(),
    label: z.string().optional(),
    comment: z.string().optional().describe('Cut off after 500 characters.'),
    parents: names.describe('The named terms that an axiom puts straight above it. They may form cycles.'),
    sources: names.describe('The streams and tables whose mappings give it, or what it follows from.'),
    possibleSources: names.describe('Those that may, since their rows or RDF events name the class or property.'),
    inData: z.literal(true).optional().describe('Static RDF gives it, or what it follows from.'),
  })
  .meta({ id: 'VocabularyTerm' });

export const vocabulary = z
  .object({
    project: z.string().describe("The name of the project's folder."),
    version,
    prefixes: z.record(z.string(), z.string()).describe('Namespaces by prefix, with no colon.'),
    streams: z.array(source),
    tables: z.array(source),
    classes: z.array(vocabularyTerm),
    properties: z.array(vocabularyTerm),
    individuals: z
      .array(vocabularyTerm.pick({ iri: true, label: true }))
      .describe('The first 1,000 of the static RDF.'),
  })
  .meta({ id: 'Vocabulary' });

const axiom = z
  .object({
    kind: z.string(),
    text: z.string().describe('One statement of Turtle, with the prefixes of /vocabulary.'),
    document: z.string(),
    line: count,
    status: z.enum(['used', 'partly used', 'unused']),
    leftOut: z.string().optional(),
  })
  .meta({ id: 'Axiom' });

export const axioms = z
  .object({ version, count: count.describe('Of all that fit, listed or not.'), axioms: z.array(axiom) })
  .meta({ id: 'Axioms' });
