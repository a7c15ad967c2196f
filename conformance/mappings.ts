// The test cases of R2RML, of RML-Core and of the older RML. Each is run as a project that is asked for all its quads.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { readRdf } from '../src/languages/rdf/document.js';
import { Graph } from '../src/languages/rdf/graph.js';
import { formatDiagnostic, OntideError } from '../src/values/errors.js';
import type { Term } from '../src/values/term.js';
import { iri, textOf } from '../src/values/term.js';
import { difference, spellRows } from './compare.js';
import type { Case, Note, Suite } from './suite.js';
import { readDatabase } from './mappings/database.js';
import type { MappedProject } from './mappings/quads.js';
import { expectedQuads, mappedQuads } from './mappings/quads.js';

const LEAST_RATE = 0.95;
const RDB2RDF = 'http://purl.org/NET/rdb2rdf-test#';
const IDENTIFIER = 'http://purl.org/dc/terms/identifier';

const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

async function expectRefusal(project: MappedProject, note: Note): Promise<void> {
  try {
    note('actual', spellRows(await mappedQuads(project)));
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    note(error.code, formatDiagnostic(error));
    if (error.code === 'unsupported')
      throw new Error(`refused, but not for its fault: ${error.message}`, { cause: error });
    if (error.location?.file.endsWith('.ttl')) return;
    throw new Error(`refused with no position in the mapping: ${error.message}`, { cause: error });
  }
  throw new Error('the mapping was accepted');
}

/** With no `output`, the case expects an error. */
function mappingCase(name: string, project: () => MappedProject, output: string | undefined): Case {
  const run = async (note: Note): Promise<void> => {
    if (output === undefined) return expectRefusal(project(), note);
    const expected = expectedQuads(read(output));
    note('expected', spellRows(expected));
    const actual = await mappedQuads(project());
    note('actual', spellRows(actual));
    const fault = difference(expected, actual);
    if (fault !== undefined) throw new Error(fault);
  };
  return { name, run };
}

function r2rmlCases(folder: string): Case[] {
  const manifest = new Graph(readRdf({ name: 'manifest.ttl', text: read(folder, 'manifest.ttl') }));
  const textAt = (subject: Term, property: string): string => {
    const value = manifest.object(subject, iri(property));
    if (value === undefined) throw new Error(`the manifest gives ${textOf(subject)} no ${property}`);
    return textOf(value);
  };
  const links = manifest.document.triples.filter(({ predicate }) => predicate === iri(`${RDB2RDF}database`));
  return links.map(({ subject: entry, object: database }) => {
    const name = textAt(entry, IDENTIFIER);
    const fileAt = (property: string): string => join(folder, name, textAt(entry, RDB2RDF + property));
    const project = (): MappedProject => {
      const { tables, files } = readDatabase(read(folder, 'databases', textAt(database, `${RDB2RDF}sqlScriptFile`)));
      return { settings: { tables, mappings: [fileAt('mappingDocument')] }, files };
    };
    const hasOutput = textAt(entry, `${RDB2RDF}hasExpectedOutput`) === 'true';
    return mappingCase(name, project, hasOutput ? fileAt('output') : undefined);
  });
}

function readMetadata(folder: string): Record<string, string>[] {
  return parse(read(folder, 'metadata.csv'), { columns: true, relax_column_count: true });
}

/** These cases give their base IRI to the processor. Ontide takes it from the mapping, so it runs a copy with one. */
function coreCases(folder: string): Case[] {
  return readMetadata(folder).map(({ ID: name, base_iri: base, mapping, output1: output, error }) => {
    const project = (): MappedProject => {
      const files = Object.fromEntries(readdirSync(join(folder, name)).map((file) => [file, read(folder, name, file)]));
      return {
        settings: { mappings: [mapping] },
        files: { ...files, [mapping]: `@base <${base}> . ${files[mapping]}` },
      };
    };
    return mappingCase(name, project, error === 'true' ? undefined : join(folder, name, output));
  });
}

function legacyCases(folder: string): Case[] {
  const errors = new Map(readMetadata(folder).map((entry) => [entry['RML id'], entry['error expected?'] === 'true']));
  const names = readdirSync(folder).filter((name) => /^RMLTC.*-(CSV|JSON)$/.test(name));
  return names.map((name) => {
    const project = (): MappedProject => ({ settings: { mappings: [join(folder, name, 'mapping.ttl')] } });
    return mappingCase(name, project, errors.get(name) ? undefined : join(folder, name, 'output.nq'));
  });
}

function suite(name: string, casesIn: (folder: string) => Case[]): Suite {
  return { name, leastRate: LEAST_RATE, cases: (folder) => casesIn(join(folder, name)) };
}

export const MAPPING_SUITES: readonly Suite[] = [
  suite('r2rml', r2rmlCases),
  suite('rml-core', coreCases),
  suite('rml-legacy', legacyCases),
];
