// Views in SQL: from a script to its queries, and to the streams that are their outputs.

import { identifies } from '../plan/analyses/keys.js';
import { isNeverNull, notNullColumns } from '../plan/analyses/not-null.js';
import { retracts } from '../plan/analyses/streams.js';
import type { Catalog, Source, ViewText } from '../plan/catalog.js';
import { TIME_COLUMN } from '../plan/catalog.js';
import { simplifyPlan } from '../plan/passes/simplify-plan.js';
import type { Output, Plan } from '../plan/plan.js';
import type { Location, SourceText } from '../values/errors.js';
import { locate, OntideError } from '../values/errors.js';
import { isStackOverflow, pastStack } from '../values/nesting.js';
import type { LoweredView } from './lower/view.js';
import { cycleOfViews, lowerView, statementOf } from './lower/view.js';
import { treeText } from './parse/parts.js';
import { parseScript } from './parse/script.js';

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|--[^\r\n]*|\/\*[^]*?(?:\*\/|$)/g;
const STATEMENTS = [
  /^(?:CREATE|REGISTER|DROP|ALTER)\s+(?:OR\s+REPLACE|CONTINUOUS|MATERIALIZED|VIEW|TRANSFORM|FOREIGN|TABLE|EXTENSION)\b/i,
  /^(?:CREATE\s+QUERY\b|INSERT\s+INTO\s+[\p{L}\p{N}_."]+[\s(]|BEGIN\s*;)/iu,
  // STARQL's CREATE STREAM has no columns.
  /^(?:CREATE|REGISTER)\s+STREAM\s+(?:IF\s+NOT\s+EXISTS\s+)?[\p{L}\p{N}_."]+\s*\(/iu,
  /^[\p{L}\p{N}_"]+\s*:\s*(?:SELECT\b|WITH\b|VALUES\b|[RID]STREAM\b|\()/iu,
];
const QUERY = /^[\s(]*(?:SELECT|WITH|[RID]STREAM)\b[^]*\bFROM\b(?!\s*(?:<|NAMED\b))/i;
/** With FROM left out or misspelt. */
const SELECT_LIST = /^SELECT\s+[\p{L}\p{N}_"]+[\s,(.][^<]+$/iu;
/** A variable or a group, unless it is Cayuga's. */
const SPARQL = /(?<![\p{L}\p{N}_$])(?:\?[\p{L}\p{N}_]|\$[\p{L}_])|\{(?<!\b(?:NEXT|FOLD|FILTER)\s*\{)/iu;

/** A text that was not read from a file is told by its first statement. */
export function isSql({ name, text }: SourceText): boolean {
  if (/\.(sql|rq|starql|tessla|lola)$/i.test(name)) return /\.sql$/i.test(name);
  const bare = text.replace(QUOTED_OR_COMMENT, (found) => (/^['"]/.test(found) ? '""' : ' ')).trim();
  return (
    STATEMENTS.some((start) => start.test(bare)) || ((QUERY.test(bare) || SELECT_LIST.test(bare)) && !SPARQL.test(bare))
  );
}

/** Of a script's views, the one that a query's name stands for: that of the same name, or one with none, or the last. */
function viewFor(name: string, script: SourceText): ViewText | undefined {
  const { views } = parseScript(script);
  const found =
    views.find((view) => view.name.text.toLowerCase() === name.toLowerCase()) ??
    views.find((view) => view.name.text === '') ??
    views.at(-1);
  return found && { script, name: found.name.text };
}

/** Whether a view has the same statement in another text of its script, but for comments and layout. */
export function isSameView(name: string, script: SourceText, text: string): boolean {
  const [own, other] = [script, { ...script, text }].map((each) => (isSql(each) ? viewFor(name, each) : undefined));
  return own !== undefined && other !== undefined && treeText(statementOf(own)) === treeText(statementOf(other));
}

export function readView(name: string, script: SourceText, catalog: Catalog): LoweredView {
  const text = viewFor(name, script);
  if (!text) {
    const { source, fault } = parseScript(script);
    throw fault ?? new OntideError('invalid', 'this script has no view', locate(source, 0), 'Add a CREATE VIEW to it.');
  }
  const lowered = lowerView(name, text, catalog, (source) => source);
  // A cycle through its output shows only when that is given its columns.
  const fault = catalog.sources.find((source) => source.name === name && source.view?.script === script)?.view?.fault;
  if (fault) throw fault;
  return lowered;
}

/** The fewest of these outputs that tell the rows of an instant apart. */
function identityAmong(outputs: readonly Output[], input: Plan): string[] | undefined {
  const identifiedBy = (some: readonly Output[]): boolean =>
    identifies(new Set(some.map(({ name }) => name)), { kind: 'project', input, outputs: some });
  if (!identifiedBy(outputs)) return undefined;
  const needed = outputs.reduceRight((kept, output) => {
    const others = kept.filter((other) => other !== output);
    return identifiedBy(others) ? others : kept;
  }, outputs);
  return needed.map(({ name }) => name.slice(1));
}

function shapeOf({ query, isRelation }: LoweredView, view: ViewText): Pick<Source, 'columns' | 'key' | 'view'> {
  const outputs = query.relational?.outputs ?? [];
  // Equalities must be in their simplest form to be followed.
  const plan = simplifyPlan(query.plan);
  const present = outputs.filter(({ expr }) => isNeverNull(expr, notNullColumns(plan)));
  const key = identityAmong(present, plan);
  return {
    columns: outputs.map(({ name, expr }) => ({ name: name.slice(1), type: expr.type })),
    key: key && [...key, TIME_COLUMN.name],
    view: {
      ...view,
      isRelation,
      onlyGrows: isRelation && !retracts(query.plan),
      identity: identityAmong(outputs, plan),
    },
  };
}

/** The output of a view, before anything is known of its columns. */
export function unsettledOutput(name: string, script: SourceText): Source | undefined {
  const view = viewFor(name, script);
  const aliases = view && view.name !== name && view.name !== '' ? [view.name] : [];
  return view && { kind: 'stream', name, aliases, derived: true, columns: [], view };
}

/** The catalog's sources, with columns for the outputs of views that have none yet, or else with their faults. */
export function withViewsSettled(catalog: Catalog): Source[] {
  const settled = new Map<Source, Source>();
  const path: Source[] = [];
  const lower = (source: Source, view: ViewText): Source => {
    try {
      return { ...source, ...shapeOf(lowerView(source.name, view, catalog, settle), view) };
    } catch (error) {
      if (error instanceof OntideError) return { ...source, view: { ...view, fault: error } };
      if (!isStackOverflow(error)) throw error;
      const fault = pastStack(catalog, locate(view.script, 0));
      return { ...source, view: { ...view, fault } };
    }
  };
  const settle = (source: Source, at?: Location): Source => {
    const { view } = source;
    if (!view || view.fault || view.isRelation !== undefined) return source;
    if (at && path.includes(source)) {
      throw cycleOfViews(
        path.slice(path.indexOf(source)).map(({ name }) => name),
        at,
      );
    }
    if (!settled.has(source)) {
      path.push(source);
      settled.set(source, lower(source, view));
      path.pop();
    }
    return settled.get(source) as Source;
  };
  return catalog.sources.map((source) => settle(source));
}
