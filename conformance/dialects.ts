// Other engines' published queries must compile unchanged, against RDF streams and graphs with the IRIs that they name.

import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Compiler } from '../src/compiler/compiler.js';
import { readOntology } from '../src/ontology/read.js';
import type { Catalog, Source } from '../src/plan/catalog.js';
import { GRAPH_COLUMNS, STATIC_TRIPLES, TIME_COLUMN } from '../src/plan/catalog.js';
import { readStreamClauses } from '../src/languages/sparql/clauses/stream-clauses.js';
import { Cursor } from '../src/languages/sparql/syntax/cursor.js';
import { Names } from '../src/languages/sparql/syntax/names.js';
import { scanTokens } from '../src/languages/sparql/syntax/scanner.js';
import type { SourceText } from '../src/values/errors.js';
import { iri } from '../src/values/term.js';
import { DEFAULT_TICK } from '../src/values/time.js';
import type { Case, Suite } from './suite.js';

function catalogFor(source: SourceText): Catalog {
  const names = new Names(source);
  const { windows, graphs } = readStreamClauses(new Cursor(source, scanTokens(source)), names);
  const streams = [...new Set(windows.map(({ stream }) => names.iri(stream)))].map((alias, i): Source => ({
    kind: 'stream',
    name: `stream${i + 1}`,
    columns: GRAPH_COLUMNS,
    time: TIME_COLUMN.name,
    aliases: [alias],
    rdf: true,
  }));
  return {
    tick: DEFAULT_TICK,
    sources: [...streams, STATIC_TRIPLES],
    graphs: graphs.map(({ name }) => iri(names.iri(name))),
  };
}

function compiles(source: SourceText): Case {
  return {
    name: source.name,
    run: (note) => {
      note('query', source.text);
      new Compiler({ catalog: catalogFor(source), rules: [], ontology: readOntology([]), tables: new Map() }).compile(
        'query',
        source,
      );
    },
  };
}

/** A query file has one, and a page of examples has one in each block of code that declares a window. */
function queriesIn(folder: string, path: string): SourceText[] {
  const name = path.replaceAll(sep, '/');
  const text = readFileSync(join(folder, path), 'utf8');
  if (!name.endsWith('.md')) return [{ name, text }];
  const blocks = [...text.matchAll(/^```\w*\s*\n([^]*?)^```/gm)].map(([, block]) => block);
  return blocks
    .filter((block) => /FROM NAMED WINDOW/i.test(block))
    .map((block, i) => ({ name: `${name}#${i + 1}`, text: block }));
}

function suiteOf(name: string, files: RegExp): Suite {
  return {
    name,
    // Every query must compile unless the slip in it is listed, so no rate is needed.
    leastRate: 0,
    cases: (suites) => {
      const folder = join(suites, name);
      const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => files.test(path));
      return paths.toSorted().flatMap((path) => queriesIn(folder, path).map(compiles));
    },
  };
}

export const DIALECT_SUITES: readonly Suite[] = [
  suiteOf('citybench', /_query.*\.txt$/),
  suiteOf('rsp4j', /\.rspql$|example-queries\.md$/),
];
