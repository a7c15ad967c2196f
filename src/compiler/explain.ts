// A query after each stage of compiling, in words.

import { lastingIn, lookBack } from '../engine/lasting/feeding.js';
import type { Program } from '../engine/program.js';
import { THING } from '../ontology/axiom.js';
import { isHelper, spellName } from '../ontology/helper-terms.js';
import type { Entailing, Hierarchy } from '../ontology/hierarchy.js';
import { streamScans } from '../plan/analyses/streams.js';
import { mergeProjections } from '../plan/passes/inline.js';
import { triplesIn } from '../plan/patterns.js';
import type { Plan, Scan, TriplePattern } from '../plan/plan.js';
import { PlanPrinter } from '../plan/print.js';
import { inputsOf, nodesOf, transform } from '../plan/walk.js';
import type { StreamWindow } from '../plan/window.js';
import { isWholeHistory, windowKey } from '../plan/window.js';
import { describeSql } from '../sql/write/index.js';
import { listSome } from '../values/phrases.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import { formatDuration } from '../values/time.js';
import { describeWindow, spellWindow } from '../windows/describe.js';
import { monitorSections } from './monitors.js';
import { asStored } from './past.js';
import type { CompiledQuery } from './compiler.js';

type Section = [title: string, lines: string[]];

const OPERATORS = {
  rstream: 'RSTREAM: the whole answer at each instant',
  istream: 'ISTREAM: the rows added since the instant before',
  dstream: 'DSTREAM: the rows removed since the instant before',
};

/** What else the ontology lets a triple pattern match. */
function widening({ predicate, object }: TriplePattern, hierarchy: Hierarchy, spell: (term: Term) => string): string[] {
  if (predicate.kind !== 'constant') return ['whatever the axioms entail'];
  const isType = predicate.value === RDF_TYPE;
  if (isType && object.kind !== 'constant') return ['whatever classes the axioms entail'];
  const own = (isType && object.kind === 'constant' ? object.value : predicate.value) as Term;
  const below: Entailing = isType ? hierarchy.belowClass(own) : hierarchy.belowProperty(own);
  if (below.classes.has(THING)) return ['every individual'];
  const parts: [string, Term[]][] = [
    ['members of ', [...below.classes].filter((term) => term !== own)],
    [isType ? 'subjects of ' : '', [...below.forward].filter((term) => isType || term !== own)],
    [isType ? 'objects of ' : 'the inverse of ', [...below.backward]],
  ];
  const ways = parts.flatMap(([words, terms]) => {
    const named = terms.filter((term) => !isHelper(term));
    return named.length > 0 ? [words + listSome(named.map(spell))] : [];
  });
  return !isType && hierarchy.reflexive.has(own) ? [...ways, 'each individual with itself'] : ways;
}

function underOntology({ stages }: CompiledQuery, printer: PlanPrinter): string[] {
  const { parsed, rewritten, hierarchy } = stages;
  const [written, kept] = [triplesIn(parsed.plan), triplesIn(rewritten)];
  const isReshaped = kept.some((triple) => !written.includes(triple));
  const lines = (isReshaped ? kept : written).flatMap((triple) => {
    if (!kept.includes(triple)) return [`${printer.triple(triple)} follows from the other patterns, and is dropped`];
    const more = widening(triple, hierarchy, (term) => spellName(term, parsed.prefixes));
    return more.length === 0 ? [] : [`${printer.triple(triple)} also matches ${more.join('; ')}`];
  });
  const plan = isReshaped ? printer.print(transform(rewritten, mergeProjections)) : [];
  const isTouched = plan.length + lines.length + stages.temporal.length > 0;
  return isTouched ? [...plan, ...new Set(lines)] : ['No axiom bears on this query.'];
}

/** Those whose rows a join above them would meet. */
function windowScans(plan: Plan): readonly Scan[] {
  return plan.kind === 'scan' ? streamScans(plan) : plan.kind === 'lasting' ? [] : inputsOf(plan).flatMap(windowScans);
}

/** Says how far back lasting facts read, since a new or restarted query has to read that much. */
function lastingCosts({ plan, tick }: Program): string[] {
  const notes = lastingIn(plan).flatMap((node) => {
    const back = lookBack(node);
    const how = back === Infinity ? 'from its beginning' : `from ${formatDuration(back, tick)} before their window`;
    return streamScans(node).map(({ source }) => `Lasting facts read stream ${source.name} ${how}.`);
  });
  return [...new Set(notes)];
}

/** Says where a window is joined with itself, and what would spare that. */
function selfJoins(plan: Plan): string[] {
  const notes = nodesOf(plan).flatMap((node) => {
    if (node.kind !== 'join' && node.kind !== 'star') return [];
    const [left, right] = node.inputs.map(windowScans);
    const keys = new Set(left.map(({ window }) => windowKey(window as StreamWindow)));
    return right
      .filter(({ source, window }) => !source.rdf && keys.has(windowKey(window as StreamWindow)))
      .map(({ source: { name, key } }) =>
        key
          ? `Stream ${name} is joined with itself, since the patterns do not share its whole key (${key.join(', ')}).`
          : `Stream ${name} has no key, which costs a join with itself. With a key that its subject's template ` +
            'holds, the patterns about one subject are a single read.',
      );
  });
  return [...new Set(notes)];
}

function sectionsOf(query: CompiledQuery): Section[] {
  const { program, stages } = query;
  const { tick } = program;
  if (program.plan.kind === 'monitor') return monitorSections(program.plan, program.windows[0], tick);
  const { relational } = stages.parsed;
  const window = (of: StreamWindow): string =>
    `${of.stream} ${isWholeHistory(of) ? '[all its history]' : spellWindow(of.window, tick)}`;
  const length = (ticks: number): string => formatDuration(ticks, tick);
  const printer = (): PlanPrinter =>
    new PlanPrinter({ prefixes: stages.parsed.prefixes, term: spellName, window, length });
  const withTerms = (plan: Plan): string[] => {
    const own = printer();
    const lines = own.print(plan);
    const outputs = stages.unfolded.outputs.map((output) => own.outputs([output]).slice(relational ? 1 : 0));
    return [`answer with ${[...new Set(outputs)].join(', ') || 'no columns'}`, ...lines.map((line) => `  ${line}`)];
  };
  const windows = [...new Set(program.windows.map((of) => describeWindow(of, tick)))];
  const template = program.template?.map((triple) => `construct ${printer().triple(triple)}`) ?? [];
  const throughMappings = (): Section[] => [
    ['As written', [...template, ...printer().print(transform(stages.parsed.plan, mergeProjections))]],
    ['Rewritten under the ontology', underOntology(query, printer())],
    ['Temporal axioms that bear on it', stages.temporal.map(({ text }) => text)],
    ['Unfolded through the mappings', withTerms(stages.unfolded.plan)],
  ];
  const written: Section[] = relational ? [['As written', withTerms(stages.parsed.plan)]] : throughMappings();
  const selections = relational ? [] : [...program.selections.values()];
  return [
    ['Windows', windows.length > 0 ? [...windows, OPERATORS[program.operator]] : ['None: it is answered once.']],
    ...written,
    ['Optimised, as it runs', withTerms(program.plan)],
    ['Run as SQL, where the rows are', describeSql(query.histories.length > 0 ? asStored(program) : program.plan)],
    ['Which events the windows let in', selections.flatMap((plan) => printer().print(plan))],
    ['Costs', [...(relational ? [] : selfJoins(program.plan)), ...lastingCosts(program)]],
  ];
}

export function explainInSections(query: CompiledQuery): { title: string; lines: string[] }[] {
  return sectionsOf(query).flatMap(([title, lines]) => (lines.length > 0 ? { title, lines } : []));
}

export function explain(query: CompiledQuery): string {
  const body = explainInSections(query).map(({ title, lines }) =>
    [title, ...lines.map((line) => `  ${line}`)].join('\n'),
  );
  return [`Query ${query.name}`, ...body].join('\n\n');
}
