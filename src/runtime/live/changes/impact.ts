// Which queries a change to a document touches, and which of those need a new plan. In doubt, they all do.

import { isDeepStrictEqual } from 'node:util';
import type { CompiledQuery, Compiler } from '../../../compiler/compiler.js';
import type { Program } from '../../../engine/program.js';
import type { Triple } from '../../../languages/rdf/document.js';
import type { Axiom } from '../../../ontology/axiom.js';
import { bearsOn, termsOf } from '../../../ontology/dependencies.js';
import { readsClock } from '../../../plan/analyses/clock.js';
import { STATIC_TRIPLES } from '../../../plan/catalog.js';
import { nodesOf } from '../../../plan/walk.js';
import type { Batch } from '../../../values/batch.js';
import { RDF_TYPE, type Term } from '../../../values/term.js';
import type { ProjectDocument } from '../../project/documents.js';
import type { Revision } from '../../project/revise.js';
import { STRIDE, type Work } from '../../work.js';
import type { Version } from '../version.js';

/** Items, each with a key that says what it means. */
type Keyed<Item> = readonly [items: readonly Item[], keyOf: (item: Item) => string];

/** Those that are on one side only. */
function* differing<Item>(...sides: [Keyed<Item>, Keyed<Item>]): Work<Item[]> {
  const maps = sides.map(() => new Map<string, Item>());
  let count = 0;
  for (const [side, [items, keyOf]] of sides.entries()) {
    for (const item of items) {
      maps[side].set(keyOf(item), item);
      if (++count % STRIDE === 0) yield;
    }
  }
  const found: Item[] = [];
  for (const [side, map] of maps.entries()) {
    for (const [key, item] of map) {
      if (!maps[1 - side].has(key)) found.push(item);
      if (++count % STRIDE === 0) yield;
    }
  }
  return found;
}

/** For lists that share most of their objects. */
function differingBy<Item>(a: readonly Item[], b: readonly Item[], keyOf: (item: Item) => string): Work<Item[]> {
  const notIn = (items: readonly Item[], others: ReadonlySet<Item>): Item[] =>
    items.filter((item) => !others.has(item));
  return differing([notIn(a, new Set(b)), keyOf], [notIn(b, new Set(a)), keyOf]);
}

const tripleKey = ({ subject, predicate, object }: Triple): string => `${subject} ${predicate} ${object}`;
const axiomKey = (axiom: Axiom): string => JSON.stringify({ ...axiom, statement: undefined });

function quadsOf(document: ProjectDocument | undefined): Keyed<Triple> {
  const graphOf = (triple: Triple): string => document?.rdf.graphs.get(triple) ?? document?.graph ?? '';
  return [document?.rdf.triples ?? [], (triple) => `${graphOf(triple)} ${tripleKey(triple)}`];
}

/** The class or the property of each. */
function termsIn(triples: readonly Triple[]): Set<Term> {
  return new Set(triples.map(({ predicate, object }) => (predicate === RDF_TYPE ? object : predicate)));
}

function omissionsKey({ usages }: Compiler): string {
  const partial = usages.filter(({ omissions }) => omissions.length > 0);
  return partial.map(({ statement, omissions }) => `${omissions.length} ${statement.text}`).join('\n');
}

function tablesRead({ plan, selections }: Program): Set<string> {
  const nodes = [plan, ...selections.values()].flatMap(nodesOf);
  return new Set(nodes.flatMap((node) => (node.kind === 'scan' && !node.window ? [node.source.name] : [])));
}

/** Its answer is for the time at which it is worked out, so it cannot be given again as it was. */
function followsClock({ windows, plan }: Program): boolean {
  return windows.length === 0 && readsClock(plan);
}

function haveSameRows(a: Batch | undefined, b: Batch | undefined): boolean {
  return a === b || isDeepStrictEqual(a, b);
}

interface Differences {
  /** The classes and properties of the static facts that have come or gone. */
  readonly facts: ReadonlySet<Term>;
  /** Those that the axioms which have come or gone can conclude. */
  readonly conclusions: ReadonlySet<Term>;
  /** Some triple of an ontology has come or gone. */
  readonly isOntologyChanged: boolean;
  /** What reasoning leaves out has changed, which changes no answer but may change a warning. */
  readonly hasOtherOmissions: boolean;
  /** Which things are the same, which graphs there are, or the mappings or tables have changed. */
  readonly isSweeping: boolean;
}

export class Impact {
  readonly #differences: Differences;
  readonly #compiler: Compiler;

  private constructor(differences: Differences, compiler: Compiler) {
    this.#differences = differences;
    this.#compiler = compiler;
  }

  /** For a change to the mappings or tables, or to several documents. */
  static sweeping({ compiler }: Version): Impact {
    const none = new Set<Term>();
    const all = { isOntologyChanged: true, hasOtherOmissions: true, isSweeping: true };
    return new Impact({ facts: none, conclusions: none, ...all }, compiler);
  }

  static *of(before: Version, after: Version, { old, next }: Revision): Work<Impact> {
    const [was, is] = [before, after].map(({ project }) => project.ontology);
    const written = yield* differing(quadsOf(old), quadsOf(next));
    const facts = was === is ? written : yield* differingBy(was.facts, is.facts, tripleKey);
    // The reasoner's own axioms, since a chain or a definition makes it derive some.
    const axioms = yield* differingBy(before.compiler.reasoner.axioms, after.compiler.reasoner.axioms, axiomKey);
    const graphs = [before, after].map(({ project }) => new Set(project.catalog.graphs));
    const differences = {
      facts: termsIn(facts),
      conclusions: new Set(axioms.flatMap((axiom) => termsOf(axiom).conclusions)),
      isOntologyChanged: was !== is && written.length > 0,
      hasOtherOmissions: was !== is && omissionsKey(before.compiler) !== omissionsKey(after.compiler),
      isSweeping: !after.compiler.equality.equals(before.compiler.equality) || !isDeepStrictEqual(graphs[0], graphs[1]),
    };
    return new Impact(differences, after.compiler);
  }

  /** Whether its answers may change. */
  touches(query: CompiledQuery): boolean {
    const { facts, conclusions, isOntologyChanged, isSweeping } = this.#differences;
    const { vocabulary, program } = query;
    if (isSweeping || followsClock(program) || bearsOn(facts, vocabulary) || bearsOn(conclusions, vocabulary))
      return true;
    return isOntologyChanged && (vocabulary === 'all' || this.#compiler.readsOntology(query));
  }

  /** For a query that it does not touch. A warning may suggest any term, so one that there is may change. */
  mayChangeWarnings({ warnings }: CompiledQuery): boolean {
    return warnings.length > 0 || this.#differences.hasOtherOmissions;
  }

  /** For a query that it touches: whether the plan that runs would answer otherwise than `query` does. */
  outdates(running: Program, { program, vocabulary }: CompiledQuery): boolean {
    const { facts, isSweeping } = this.#differences;
    if (followsClock(program)) return true;
    if (!isDeepStrictEqual({ ...running, tables: undefined }, { ...program, tables: undefined })) return true;
    const mayMatter = (name: string): boolean =>
      name !== STATIC_TRIPLES.name || isSweeping || bearsOn(facts, vocabulary);
    return [...tablesRead(program)].some(
      (name) => mayMatter(name) && !haveSameRows(running.tables.get(name), program.tables.get(name)),
    );
  }
}
