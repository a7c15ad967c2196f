// Lowers a view to a query, with the relations that it reads.

import { Warnings } from '../../languages/syntax/warnings.js';
import { retracts, streamScans } from '../../plan/analyses/streams.js';
import { project } from '../../plan/build.js';
import type { Catalog, Source, ViewText } from '../../plan/catalog.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import { column } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import type { Plan, Query } from '../../plan/plan.js';
import { nodesOf } from '../../plan/walk.js';
import { windowKey } from '../../plan/window.js';
import { uniqueBy } from '../../values/collections.js';
import type { Diagnostic, Location } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { outgrown, roomFor } from '../../values/growth.js';
import { iri } from '../../values/term.js';
import type { ViewStatement } from '../parse/script.js';
import { parseScript } from '../parse/script.js';
import type { Name, Placed } from '../parse/tree.js';
import { answerOf, withOwnNames } from './answer.js';
import type { Context, Continuous, Relation } from './context.js';
import { fault } from './context.js';
import { flows, momentary } from './flow.js';
import { isSameName, named } from './names.js';
import { budgetedLowering } from './queries.js';
import { projected } from './relation.js';
import { withRelations } from './shared.js';

export interface LoweredView {
  readonly query: Query;
  readonly warnings: Diagnostic[];
  /** A view over it reads its content, and not its output. */
  readonly isRelation: boolean;
}

/** Gives the output of a view its columns, if it has none yet. */
export type Settle = (source: Source, at: Location) => Source;

/** Each of `names` reads the next, and the last reads the first. */
export function cycleOfViews([first, ...others]: readonly string[], at: Location): OntideError {
  const message = `queries form a cycle: ${first} reads ${[...others, first].join(', which reads ')}`;
  return new OntideError('invalid', message, at, 'A query cannot read its own output, even through other queries.');
}

export function statementOf({ script, name }: ViewText): ViewStatement {
  return parseScript(script).views.find((view) => view.name.text === name) as ViewStatement;
}

class ViewLowering {
  /** The names of the relations that it reads, itself or through others. */
  readonly read = new Set<string>();
  readonly shared = new Map<string, Relation>();
  readonly places = new Map<string, Location>();
  readonly #common: Pick<Context, 'catalog' | 'names' | 'lower'>;
  readonly #settle: Settle;
  /** The views that are being lowered, outermost first. */
  readonly #path: string[];
  #copies = 0;

  constructor(name: string, catalog: Catalog, settle: Settle) {
    this.#common = { catalog, names: new Names(), lower: budgetedLowering() };
    this.#settle = settle;
    this.#path = [name];
  }

  contextFor(text: ViewText): Context & { readonly continuous: Continuous } {
    const { source, views, fault: shared } = parseScript(text.script);
    const statement = statementOf(text);
    const { body } = statement;
    if (shared) throw shared;
    if (body instanceof OntideError) throw body;
    const place = (offset: number): Location => locate(source, offset);
    const mention = (name: string, { offset }: Placed): void => {
      if (!this.places.has(name)) this.places.set(name, place(offset));
    };
    const settle = (found: Source, at: Name): Source => {
      const isNamesake = (view: ViewStatement): boolean =>
        view !== statement && isSameName(named(view.name), named(at));
      if (found.derived || !views.some(isNamesake)) return this.#settle(found, place(at.offset));
      const message = `${at.text} may mean this script's view or the project's ${found.kind}`;
      throw fault(context, 'invalid', message, at, 'Rename one of them.');
    };
    const contentOf = (view: Source, at: Name): Relation => {
      mention(iri(view.name), at);
      return this.#contentOf(view, at, place(at.offset));
    };
    const continuous = { source, body, warnings: new Warnings(source), settle, contentOf, mention };
    const context = { ...this.#common, locate: place, scopes: [], views: [], continuous };
    return context;
  }

  #contentOf({ name, view }: Source, { offset }: Name, at: Location): Relation {
    if (this.#path.includes(name)) throw cycleOfViews(this.#path.slice(this.#path.indexOf(name)), at);
    if (this.read.has(name) && !this.shared.has(name)) this.#countCopy(at);
    this.read.add(name);
    const { plan, fields } = this.shared.get(name) ?? this.#lowerRelation(name, view as ViewText);
    // Rows that never change are looked up, which needs them in place.
    if (!this.shared.has(name)) return { plan, fields: fields.map((field) => ({ ...field, offset })) };
    const columns = columnsOf(plan).map(({ type }, i) => ({ name: this.#common.names.fresh(fields[i].name), type }));
    const own = fields.map((field, i) => ({ ...field, offset, expr: column(columns[i]) }));
    return { plan: { kind: 'use', name, columns }, fields: own };
  }

  /** A view that reads no stream is lowered anew at each use, so a chain of them can double the plan at each link. */
  #countCopy(at: Location): void {
    const { catalog } = this.#common;
    if (++this.#copies <= roomFor(catalog, 'copies of views')) return;
    throw outgrown(catalog, 'copies of views', 'this expands to', 'Keep the rows of such a view in a table', at);
  }

  /** Its plan has a column for each field. */
  #lowerRelation(name: string, text: ViewText): Relation {
    const context = this.contextFor(text);
    const { query, columns } = context.continuous.body;
    this.#path.push(name);
    const { plan, fields } = projected(context, context.lower(query, context, false));
    this.#path.pop();
    const outputs = fields.map(({ name: stem, expr }) => ({ name: context.names.fresh(stem), expr }));
    const own = withOwnNames(context, fields, columns).map((field, i) => {
      return { ...field, quoted: true, expr: column({ name: outputs[i].name, type: field.expr.type }) };
    });
    const relation = { plan: project(plan, outputs), fields: own };
    if (readsStream(plan)) this.shared.set(name, relation);
    return relation;
  }
}

function readsStream(plan: Plan): boolean {
  return streamScans(plan).length > 0 || nodesOf(plan).some(({ kind }) => kind === 'use');
}

function checkKind(context: Context, { body }: Continuous, { name, isPart }: ViewStatement, plan: Plan): void {
  if (isPart && !readsStream(plan)) {
    throw fault(context, 'invalid', 'this reads no stream, so it cannot have a window or a stream operator', name);
  }
  if (body.slidingWindow && streamScans(plan).length === 0) {
    const hint = "To put a relation's answers in a window, read output_of('view').";
    throw fault(context, 'invalid', 'this view names no stream for sw to apply to', body.slidingWindow.token, hint);
  }
  if (body.isTransform && (!flows(plan, true) || body.operator === 'dstream')) {
    const message = 'a transform can only filter, project and join the rows of a stream, one at a time';
    throw fault(context, 'invalid', message, name, 'For aggregates, DISTINCT, LIMIT and windows, make it a view.');
  }
}

/** `name` is that of the query, which may not be the one in its statement. */
export function lowerView(name: string, text: ViewText, catalog: Catalog, settle: Settle): LoweredView {
  const lowering = new ViewLowering(name, catalog, settle);
  const context = lowering.contextFor(text);
  const { continuous } = context;
  const { body } = continuous;
  const statement = statementOf(text);
  const answer = answerOf(context, continuous);
  checkKind(context, continuous, statement, answer.plan);

  const isStream = body.isTransform || ((body.operator ?? 'istream') === 'istream' && flows(answer.plan, false));
  const relations = new Map(Array.from(lowering.shared, ([each, { plan }]) => [each, plan]));
  const plan = withRelations(isStream ? momentary(answer.plan) : answer.plan, relations);
  const windows = streamScans(plan).flatMap(({ window }) => window ?? []);
  const time = answer.fields.find((field) => field.name === TIME_COLUMN.name);
  if (time && !(isStream && answer.isEventTime(time))) {
    const message = `${TIME_COLUMN.name} is the time that a view gives its own rows, so no column can have that name`;
    throw fault(context, 'invalid', message, time, 'Give it another with AS.');
  }
  const outputs = answer.fields
    .filter((field) => field !== time)
    .map(({ name: own, expr }) => ({ name: `?${own}`, expr }));
  if (time && outputs.length === 0) {
    throw fault(context, 'invalid', `this view has no column but ${TIME_COLUMN.name}`, time, 'Name it with AS.');
  }
  // As in CQL, a window after a query that only gains rows takes each of them once.
  const operator = body.operator ?? (statement.isPart && !retracts(plan) ? 'istream' : undefined);
  const query: Query = {
    plan,
    form: { kind: 'select', variables: outputs.map(({ name: own, expr }) => column({ name: own, type: expr.type })) },
    operator: isStream ? 'rstream' : (operator ?? 'rstream'),
    order: answer.order,
    relational: { outputs, relations: [...lowering.read] },
    windows: uniqueBy(windows, windowKey),
    alias: text.name === name || text.name === '' ? undefined : text.name,
    prefixes: {},
    locate: (term) => lowering.places.get(term) ?? context.locate(statement.name.offset),
  };
  return { query, warnings: continuous.warnings.list, isRelation: !isStream && !operator };
}
