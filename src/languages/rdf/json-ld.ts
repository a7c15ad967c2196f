// Reads JSON-LD. Its parser tells no places, and is never allowed to fetch a context.

import type * as RDF from '@rdfjs/types';
import { JsonLdParser } from 'jsonld-streaming-parser';
import type { Location, SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { XSD } from '../../values/vocabulary.js';
import { isJsonObject, Numeral, parseJson } from '../json.js';
import type { RdfDocument, RdfOptions, Triple } from './document.js';
import { DocumentBuilder } from './document.js';
import { ForeignTerms, NO_BASE } from './foreign-terms.js';
import type { Placed } from './turtle-parser.js';

export interface Quad extends Triple {
  readonly graph: Term | undefined;
}

/** The parser reads numbers as doubles, so an integer that a double would change is given to it as a typed string. */
function withExactIntegers(this: object, key: string, value: unknown): unknown {
  if (typeof value !== 'bigint' && !(value instanceof Numeral)) return value;
  const text = String(value);
  if (!/^-?\d+$/.test(text) || Number.isSafeInteger(Number(text))) return Number(text);
  if (key !== '@value') return { '@value': text, '@type': `${XSD}integer` };
  return '@type' in this ? text : Number(text);
}

const NOT_IN_IRI = /[\s<>"{}|\\^`]/;

/** The parser would drop every triple of a node with such an id, and say nothing. */
function checkIds(value: unknown, place: (culprit: string) => Location | undefined): void {
  if (Array.isArray(value)) for (const member of value) checkIds(member, place);
  if (!isJsonObject(value) || '@value' in value) return;
  const id = value['@id'];
  if (typeof id === 'string' && !id.startsWith('_:') && NOT_IN_IRI.test(id)) {
    throw new OntideError('invalid', `the @id ${JSON.stringify(id)} is not an IRI`, place(id));
  }
  for (const key of Object.keys(value)) if (key !== '@context') checkIds(value[key], place);
}

/** Values that one reader is given share their blank node labels. */
export class JsonLdReader {
  readonly #terms: ForeignTerms;
  readonly #base: string;

  constructor(blankPrefix: string, base = NO_BASE) {
    this.#terms = new ForeignTerms(blankPrefix);
    this.#base = base;
  }

  /** `value` is an object or an array. `place` says where a fault is, given the text at fault if that is known. */
  async read(value: unknown, place: (culprit?: string) => Location | undefined): Promise<Quad[]> {
    checkIds(value, place);
    const terms = this.#terms;
    let remote: string | undefined;
    const load = (url: string): Promise<never> => {
      remote ??= url.replace(NO_BASE, '');
      return Promise.reject(new Error('it is not fetched'));
    };
    const parser = new JsonLdParser({ baseIRI: this.#base, dataFactory: terms.factory, documentLoader: { load } });
    try {
      const quads: RDF.Quad[] = [];
      await new Promise((resolve, reject) => {
        parser.on('data', (quad: RDF.Quad) => quads.push(quad));
        parser.on('error', reject).on('end', resolve).end(JSON.stringify(value, withExactIntegers));
      });
      return quads.map((quad) => ({
        subject: terms.term(quad.subject),
        predicate: terms.term(quad.predicate),
        object: terms.term(quad.object),
        graph: terms.graph(quad),
      }));
    } catch (error) {
      if (remote !== undefined) {
        const hint = 'Contexts are never fetched. Put its content in place of its address.';
        throw new OntideError('unsupported', `the remote context <${remote}> is not supported`, place(remote), hint);
      }
      if (error instanceof OntideError) throw new OntideError(error.code, error.message, place());
      const problem = (error as Error).message.replaceAll('[object Object]', '{…}');
      throw new OntideError('syntax', `not valid JSON-LD: ${problem}`, place());
    }
  }
}

function prefixesOf(value: unknown): Record<string, string> {
  const prefixes = Object.create(null) as Record<string, string>;
  const contexts = isJsonObject(value) ? [value['@context']].flat().filter(isJsonObject) : [];
  for (const [name, meaning] of contexts.flatMap((context) => Object.entries(context))) {
    if (typeof meaning === 'string' && !name.startsWith('@') && /[#/]$/.test(meaning)) prefixes[name] = meaning;
  }
  return prefixes;
}

export async function readJsonLd(source: SourceText, options: RdfOptions): Promise<RdfDocument> {
  const builder = new DocumentBuilder(source, options);
  const place = (culprit = ''): Location => locate(builder.source, Math.max(0, builder.source.text.indexOf(culprit)));
  const value = parseJson(builder.source);
  if (!isJsonObject(value) && !Array.isArray(value)) {
    throw new OntideError('syntax', 'not valid JSON-LD: a document is an object or an array', place());
  }
  const at = { line: 1, start: 0 };
  const placed = (term: Term): Placed => ({ term, at });
  for (const quad of await new JsonLdReader(builder.blankPrefix, options.base).read(value, place)) {
    builder.quad(placed(quad.subject), placed(quad.predicate), placed(quad.object), quad.graph);
  }
  return builder.finish(prefixesOf(value), options.base);
}
