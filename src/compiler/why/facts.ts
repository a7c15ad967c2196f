// Explains a match of a basic graph pattern: the fact that each triple pattern has matched, and how that follows.

import type { Triple } from '../../languages/rdf/document.js';
import { forward, inverted } from '../../ontology/axiom.js';
import { bearsOn } from '../../ontology/dependencies.js';
import type { TemporalAxiom } from '../../ontology/temporal/strata.js';
import { headOf, OBJECT, SUBJECT } from '../../ontology/temporal/strata.js';
import { filter } from '../../plan/build.js';
import { DEFAULT_GRAPH } from '../../plan/catalog.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { constantTerm, namesIn, termConstant, variable } from '../../plan/expr.js';
import type { Pattern, TimedTriple, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import { describeOrigin, originsOf } from './lasted.js';
import type { Probe, Solution } from './probe.js';
import { agreeing } from './probe.js';
import { stepOf } from './proof-steps.js';
import type { Existential, Proof, Take, World } from './prover.js';
import { Prover } from './prover.js';
import type { Step } from './report.js';
import { schemaFact } from './schema-facts.js';
import type { Graph } from './stated.js';
import { Stated } from './stated.js';

const MEMBER = variable('?.member');
const MOST_MEMBERS = 100;
const MOST_SEEDS = 30;

type Proofs = ReadonlyMap<TriplePattern, Proof>;

function valueOf(part: Expr | undefined, solution: Solution): Term | undefined {
  return part?.kind === 'column' ? (solution.get(part.name) ?? undefined) : part && constantTerm(part);
}

function openIn({ subject, predicate, object }: TriplePattern, solution: Solution): string[] {
  return namesIn(subject, predicate, object).filter((name) => !solution.has(name));
}

function graphOf(scope: Scope, solution: Solution): Graph {
  const { windows, data, graph, graphs = [DEFAULT_GRAPH], state, lags, stretch } = scope;
  const named = valueOf(graph, solution);
  return { windows, graphs: data ? (named ? [named] : graphs) : [], state: valueOf(state, solution), lags, stretch };
}

/** In a sequence, each triple has matched in a state of its own, or else in static data. */
function scopeOf([{ time }]: readonly TimedTriple[], scope: Scope, solution: Solution): Scope {
  if (!time) return scope;
  return valueOf(time, solution) ? { ...scope, state: time } : { ...scope, windows: [] };
}

/** The triple patterns that unnamed individuals tie together. Each other one is a group by itself. */
function groupsOf(triples: readonly TriplePattern[], solution: Solution): TriplePattern[][] {
  let groups: TriplePattern[][] = [];
  for (const triple of triples) {
    const open = openIn(triple, solution);
    const tied = groups.filter((group) => group.some((other) => openIn(other, solution).some((n) => open.includes(n))));
    groups = [...groups.filter((group) => !tied.includes(group)), [...tied.flat(), triple]];
  }
  return groups;
}

function valuesIn({ subject, predicate, object }: TriplePattern, solution: Solution): (Term | undefined)[] {
  return [subject, predicate, object].map((part) => valueOf(part, solution));
}

/** Whether a search can start from one of its ends. */
function isAnchored(triple: TriplePattern, solution: Solution): boolean {
  const [subject, predicate, object] = valuesIn(triple, solution);
  return predicate !== undefined && (subject ?? (predicate === RDF_TYPE ? undefined : object)) !== undefined;
}

function matchOne(prover: Prover, triple: TriplePattern, solution: Solution, take: (proof: Proof) => void): void {
  const [ownSubject, predicate = RDF_TYPE, ownObject] = valuesIn(triple, solution);
  const eachName = (part: Expr, then: (name: Term | undefined, links: readonly Proof[]) => void): void => {
    const isClass = part === triple.object && predicate === RDF_TYPE;
    if (part.kind === 'constant' && !isClass) prover.eachName(part.value as Term, then);
    else then(valueOf(part, solution), []);
  };
  eachName(triple.subject, (subject, near) =>
    eachName(triple.object, (object, far) => {
      const found: Take = (_, proof) => {
        const ends = { subject: ownSubject ?? proof.subject, object: ownObject ?? proof.object };
        take(near.length + far.length > 0 ? { ...ends, predicate, premises: [...near, ...far, proof] } : proof);
      };
      if (subject && object && predicate === RDF_TYPE) prover.isA(subject, object, found);
      else if (subject) prover.values(subject, forward(predicate), object ?? 'all', found);
      else if (object) prover.values(object, inverted(forward(predicate)), 'all', found);
    }),
  );
}

/** Matches triple patterns outwards from the terms that are known. */
function match(
  prover: Prover,
  open: readonly TriplePattern[],
  solution: Solution,
  proofs: Proofs,
  give: (proofs: Proofs) => void,
): void {
  if (open.length === 0) return give(proofs);
  const triple = open.find((each) => isAnchored(each, solution));
  if (!triple) return;
  const rest = open.filter((other) => other !== triple);
  matchOne(prover, triple, solution, (proof) => {
    const more = new Map(solution);
    for (const place of ['subject', 'object'] as const) {
      const part = triple[place];
      if (part.kind === 'column') more.set(part.name, proof[place]);
    }
    match(prover, rest, more, new Map(proofs).set(triple, proof), give);
  });
}

export class Facts {
  readonly stated: Stated;
  readonly #probe: Probe;
  /** The temporal axioms that are being explained already, of which the proof of an origin has no need. */
  readonly #open: readonly TemporalAxiom[];

  constructor(probe: Probe, open: readonly TemporalAxiom[] = []) {
    this.#probe = probe;
    this.#open = open;
    this.stated = new Stated(probe);
  }

  /** `given` is a solution of the pattern, with the variables that are used. */
  async of(pattern: Pattern, given: Solution): Promise<Step[]> {
    const { words } = this.#probe;
    const solution = await this.#named(pattern, given);
    const steps = new Map<TriplePattern, Step>();
    for (const group of groupsOf(pattern.triples, solution)) {
      const world = this.#world(scopeOf(group, pattern.scope, solution), solution);
      const prover = new Prover(world);
      const proofs = await this.#prove(prover, world, group, solution);
      for (const triple of group) {
        const proof = proofs?.get(triple);
        steps.set(triple, proof ? stepOf(proof, this.#probe, prover.implied) : await this.#unproved(triple, solution));
      }
    }
    return pattern.triples.map((triple) => ({
      kind: 'pattern',
      text: words.pattern(triple),
      because: [steps.get(triple) as Step],
    }));
  }

  /** The solution, with a name for each unused variable that can have one. */
  async #named(pattern: Pattern, given: Solution): Promise<Solution> {
    const names = [...namesOf(pattern)];
    let solution: Solution = new Map([...given].filter(([name]) => names.includes(name)));
    const open = names.filter((name) => !solution.has(name));
    const naming = (more: readonly string[]): Promise<Solution | undefined> =>
      this.#probe.first(filter(pattern, ...agreeing(pattern, solution)), [...solution.keys(), ...more]);
    const whole = open.length === 0 ? solution : await naming(open);
    if (whole) return whole;
    for (const name of open.length > 1 ? open : []) solution = (await naming([name])) ?? solution;
    return solution;
  }

  #world(scope: Scope, solution: Solution): World {
    const { axioms, pause } = this.#probe.inquiry;
    const members = async (of: Term): Promise<Term[]> => {
      const triples = [{ subject: MEMBER, predicate: termConstant(RDF_TYPE), object: termConstant(of) }];
      const pattern: Pattern = { kind: 'pattern', triples, scope };
      const plan = filter(pattern, ...agreeing(pattern, solution));
      const found = await this.#probe.solutions(plan, [MEMBER.name], MOST_MEMBERS);
      return found.map((each) => each.get(MEMBER.name) as Term);
    };
    const graph = graphOf(scope, solution);
    const lasting: World['lasting'] = (axiom, ...ends) => this.#lasting(axiom, scope, graph.state, ends);
    return { axioms, stated: this.stated, graph, members, lasting, pause };
  }

  async #lasting(
    axiom: TemporalAxiom,
    scope: Scope,
    state: Term | undefined,
    ends: readonly (Term | undefined)[],
  ): Promise<Proof[]> {
    if (this.#open.includes(axiom)) return [];
    const known = new Map([SUBJECT, OBJECT].flatMap(({ name }, i) => (ends[i] ? [[name, ends[i]] as const] : [])));
    const proofs: Proof[] = [];
    for (const origin of await originsOf(this.#probe, axiom, scope, state, known)) {
      const [{ because }] = await new Facts(origin.probe, [...this.#open, axiom]).of(origin.pattern, origin.solution);
      const [subject, predicate, object] = valuesIn(headOf(axiom), origin.solution) as Term[];
      const earlier: Step = { kind: 'note', text: describeOrigin(axiom, origin), because };
      proofs.push({ subject, predicate, object, axiom, premises: [], earlier });
    }
    return proofs;
  }

  async #prove(
    prover: Prover,
    world: World,
    group: readonly TriplePattern[],
    solution: Solution,
  ): Promise<Proofs | undefined> {
    if (group.some((triple) => isAnchored(triple, solution))) {
      return prover.search<Proofs>((give) => match(prover, group, solution, new Map(), give));
    }
    // The match lies wholly among implied individuals, somewhere below a named one.
    const terms = group.flatMap(({ predicate, object }) =>
      [predicate, object].flatMap((p) => valueOf(p, solution) ?? []),
    );
    const behind = this.#probe.inquiry.compiler.reasoner.dependencies.behind(terms.filter((term) => term !== RDF_TYPE));
    const axioms = world.axioms.filter((a): a is Existential => a.kind === 'existential' && bearsOn([a.sub], behind));
    const roots: Term[] = [];
    for (const { sub } of axioms.slice(0, MOST_SEEDS)) roots.push(...(await world.members(sub)).slice(0, 1));
    const open = new Set(group.flatMap((triple) => openIn(triple, solution)));
    return prover.search<Proofs>((give) => {
      const below = (parent: Term): void => {
        for (const axiom of axioms) {
          prover.child(parent, axiom, (child) => {
            for (const name of open) match(prover, group, new Map(solution).set(name, child), new Map(), give);
            below(child);
          });
        }
      };
      new Set(roots).forEach(below);
    });
  }

  async #unproved(triple: TriplePattern, solution: Solution): Promise<Step> {
    const [subject, predicate, object] = valuesIn(triple, solution);
    const isGround = openIn(triple, solution).length === 0;
    const own = isGround ? await schemaFact(this.#probe, { subject, predicate, object } as Triple) : undefined;
    const text = this.#probe.words.pattern(triple, solution);
    return own ?? { kind: 'note', text: `${text} holds, but the search for its axioms gave up` };
  }
}
