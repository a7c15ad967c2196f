// Compiles temporal axioms into mapping rules, one for each stream that can give their facts. Saturation and rewriting
// then treat those facts as any others, so every query about a superclass gains them.

import type { Rule } from '../../mapping/rule.js';
import { SaturatedMappings } from '../../mapping/saturate.js';
import type { Branch } from '../../mapping/unfold/branch.js';
import { overColumns } from '../../mapping/unfold/branch.js';
import { namedBy, typed } from '../../ontology/clauses.js';
import type { Equality } from '../../ontology/equality.js';
import type { Reasoner } from '../../ontology/reasoner.js';
import type { Gap } from '../../ontology/temporal/gaps.js';
import type { Guard } from '../../ontology/temporal/guards.js';
import { relaxed } from '../../ontology/temporal/samples.js';
import type { Definition, TemporalAxiom } from '../../ontology/temporal/strata.js';
import { headOf, operandsOf, SUBJECT } from '../../ontology/temporal/strata.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Source } from '../../plan/catalog.js';
import { constantTerm } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import { nodesOf } from '../../plan/walk.js';
import type { Term } from '../../values/term.js';
import { isFromStream, LastingFacts } from './lasting-facts.js';
import type { StaticData } from './present.js';
import { Present } from './present.js';

/** A rule holds copies of those that it reads, so deep nesting multiplies its size. */
const MOST_NODES = 3000;

function ruleOf(axiom: TemporalAxiom, branch: Branch): Rule {
  const head = headOf(axiom);
  const [subject, object] = [head.subject, head.object].map((part) =>
    part.kind === 'column' ? overColumns(part, branch) : part,
  );
  const vocabulary = new Set([constantTerm(head.predicate), namedBy(head)] as Term[]);
  return { body: branch.plan, subject, predicate: head.predicate, object, vocabulary };
}

export class TemporalRules {
  /** What the mappings keep an axiom from giving. */
  readonly gaps: Gap[] = [];
  readonly #given: readonly Rule[];
  readonly #reasoner: Reasoner;
  readonly #equality: Equality;
  readonly #data: StaticData;
  readonly #rules = new Map<TemporalAxiom, readonly Rule[]>();
  readonly #names = new Names();
  #relaxed: Reasoner | undefined;
  #timeless: Present | undefined;

  constructor(given: readonly Rule[], reasoner: Reasoner, equality: Equality, data: StaticData) {
    this.#given = given;
    this.#reasoner = reasoner;
    this.#equality = equality;
    this.#data = data;
    const { definitions } = reasoner.strata;
    const scans = definitions.length === 0 ? [] : given.flatMap(({ body }) => streamScans(body));
    const streams = [...new Map(scans.map(({ source }) => [source.name, source])).values()];
    for (const definition of definitions) this.#define(definition, streams);
  }

  get rules(): Rule[] {
    return [...this.#rules.values()].flat();
  }

  get #withoutTime(): Present {
    return (this.#timeless ??= this.#present(this.#given));
  }

  #present(rules: readonly Rule[], reasoner = this.#reasoner): Present {
    const mappings = new SaturatedMappings(rules, reasoner.hierarchy, this.#equality);
    return new Present(reasoner, mappings, this.#data, this.#names);
  }

  #define(definition: Definition, streams: readonly Source[]): void {
    const { axiom, needs } = definition;
    const rules = [...this.#given, ...needs.flatMap((earlier) => this.#rules.get(earlier) ?? [])];
    const present = this.#present(rules);
    let loose: Present | undefined;
    const setting = {
      present,
      relaxed: (): Present => (loose ??= this.#present(rules, (this.#relaxed ??= relaxed(this.#reasoner)))),
      given: (): Present => this.#withoutTime,
      names: this.#names,
      tick: this.#data.tick,
    };
    const facts = new Map(streams.map(({ name }) => [name, new LastingFacts(name, setting).of(definition)]));
    const branches = [...facts.values()].flat();
    if (branches.some(({ plan }) => nodesOf(plan).length > MOST_NODES)) {
      this.gaps.push({ axiom, part: 'a temporal expression whose plan is too large', isWhole: true });
      return;
    }
    this.#rules.set(
      axiom,
      branches.map((branch) => ruleOf(axiom, branch)),
    );
    // The output of a query may hold anything, and comes and goes with that query.
    const own = streams.filter(({ derived }) => !derived).map(({ name }) => name);
    const barren = own.filter((name) => facts.get(name)?.length === 0);
    this.gaps.push(...lacksOf(definition, present, own, barren).map((part) => ({ axiom, part })));
    const fruitful = own.filter((name) => !barren.includes(name));
    if (definition.echoes.some((echo) => !echo.some((guard) => this.#isFixed(guard, present, fruitful)))) {
      this.gaps.push({ axiom, part: ECHO });
    }
  }

  /** Whether whatever passes the guard is in its class by the static data alone. */
  #isFixed({ type, through }: Guard, present: Present, streams: readonly string[]): boolean {
    const isStated = (term: Term): boolean => this.#withoutTime.isStated(typed(SUBJECT, term), streams);
    const isPassing = streams.some((stream) => isFromStream(present.matches(typed(SUBJECT, type), stream)));
    return !isPassing && !through.some(isStated);
  }
}

const ECHO = 'recursion through time (a class that it both reads and gives is read from events and static data alone)';

const REMEDY = 'each stream is read by itself, so bring them into one with a CONSTRUCT query';

/** `barren` are the streams to which it adds no fact. */
function lacksOf(
  { axiom, clauses }: Definition,
  present: Present,
  streams: readonly string[],
  barren: readonly string[],
): string[] {
  const [operand, ending] = operandsOf(axiom);
  const giving = (triple: typeof operand): string[] =>
    streams.filter((stream) => isFromStream(present.matches(triple, stream)));
  const lacks: string[] = [];
  if (axiom.kind === 'temporal' && axiom.operator === 'hasBeen') {
    const silent = barren.length === 0 ? undefined : giving(operand).find((stream) => barren.includes(stream));
    if (silent) lacks.push(`a class that has no samples (no triple of stream ${silent} can mention its members)`);
  }
  if (streams.length < 2) return lacks;
  const needsSeveral = clauses.some(
    ({ body }) => present.mayMatch(body, streams) && !streams.some((stream) => present.mayMatch(body, [stream])),
  );
  if (needsSeveral) lacks.push(`a definition that needs two streams at once (${REMEDY})`);
  if (axiom.kind === 'temporal' && axiom.operator === 'from') {
    const enders = giving(ending);
    const endless = enders.length === 0 ? undefined : giving(operand).find((stream) => !enders.includes(stream));
    if (endless) lacks.push(`the end, on stream ${enders[0]}, of a fact that stream ${endless} starts (${REMEDY})`);
  }
  return lacks;
}
