// A scenario's query in RSP-QL, or in C-SPARQL where it has one default graph.

import type { Holds, Pattern, Query, Window } from '../reference/scenario.js';
import { isoTime } from '../reference/terms.js';
import { ONTIDE } from '../support/project.js';

type Form = Query['form'];

function patternText(pattern: Pattern): string {
  switch (pattern.kind) {
    case 'triples':
      return pattern.triples.map((triple) => `${triple.join(' ')} .`).join('\n');
    case 'text':
      return pattern.text;
    case 'filter':
      return `FILTER (${pattern.condition})`;
    case 'WINDOW':
    case 'GRAPH':
    case 'AT':
      return `${pattern.kind} ${pattern.name} ${groupText(pattern.where)}`;
    case 'OPTIONAL':
    case 'MINUS':
      return `${pattern.kind} ${groupText(pattern.where)}`;
    case 'exists':
      return pattern.sparql.replace('EXISTS {}', () => `EXISTS ${groupText(pattern.where)}`);
    case 'union':
      return pattern.branches.map(groupText).join(' UNION ');
    case 'HOLDS':
      return holdsText(pattern);
    case 'select':
      return `{ ${headText(pattern)} ${bodyText(pattern)} }`;
  }
}

function holdsText({ on, where, until, length }: Holds): string {
  const stream = (name?: string): string => (name ? `ON <${name}> ` : '');
  const filters: Pattern[] = until?.test ? [{ kind: 'filter', condition: until.test.join(' ') }] : [];
  const clauses = [
    `HOLDS ${stream(on)}${groupText(where)}`,
    until && `UNTIL ${stream(until.on)}${groupText([...until.where, ...filters])}`,
    length && `FOR PT${length}S`,
  ];
  return clauses.filter(Boolean).join(' ');
}

function groupText(where: readonly Pattern[]): string {
  return `{\n${where.map(patternText).join('\n').replace(/^/gm, '  ')}\n}`;
}

function headText(form: Form): string {
  if (form.kind === 'ask') return 'ASK';
  if (form.kind === 'construct') return `CONSTRUCT { ${form.template.map((triple) => triple.join(' ')).join(' . ')} }`;
  const columns = form.columns.map(({ variable, expression }) =>
    expression ? `(${expression} AS ${variable})` : variable,
  );
  return `SELECT ${form.distinct ? 'DISTINCT ' : ''}${form.isStar ? '*' : columns.join(' ')}`;
}

function bodyText(form: Form): string {
  const where = `WHERE ${groupText(form.where)}`;
  if (form.kind !== 'select') return where;
  const { groupBy, having, orderBy, limit, offset } = form;
  const clauses = [
    where,
    groupBy?.length && `GROUP BY ${groupBy.join(' ')}`,
    having && `HAVING (${having})`,
    orderBy?.length && `ORDER BY ${orderBy.map(({ variable, direction }) => `${direction}(${variable})`).join(' ')}`,
    limit !== undefined && `LIMIT ${limit}`,
    offset !== undefined && `OFFSET ${offset}`,
  ];
  return clauses.filter(Boolean).join(' ');
}

function lengthText({ calendar }: Window, units: number): string {
  if (!calendar) return `PT${units}S`;
  return `P${units}${calendar.unit === 'days' ? 'D' : 'M'}`;
}

function extentText(window: Window): string {
  const { extent } = window;
  switch (extent.kind) {
    case 'now':
      return 'NOW';
    case 'unbounded':
      return window.rows === undefined ? 'UNBOUNDED' : '';
    case 'sliding':
      if (!extent.lag) return `RANGE ${lengthText(window, extent.range)}`;
      return `FROM NOW-${lengthText(window, extent.range + extent.lag)} TO NOW-${lengthText(window, extent.lag)}`;
    case 'fixed':
      return `FROM "${isoTime(extent.from)}" TO ${extent.to === undefined ? 'NOW' : `"${isoTime(extent.to)}"`}`;
  }
}

function windowText(window: Window): string {
  const { name, stream, step, closed, origin, calendar, rows, partitionBy, where } = window;
  const clauses = [
    partitionBy && `PARTITION BY ${partitionBy}`,
    rows && `ROWS ${rows}`,
    extentText(window),
    step && `STEP ${lengthText(window, step)}`,
    closed && `CLOSED ${closed}`,
    origin !== undefined && `ORIGIN "${isoTime(origin)}"`,
    calendar && `ZONE "${calendar.zone}"`,
    where && `WHERE { ${where.map(patternText).join(' ').replace(/\s+/g, ' ')} }`,
  ];
  return `FROM NAMED WINDOW ${name} ON <${stream}> [${clauses.filter(Boolean).join(' ')}]`;
}

function csparqlWindowText({ stream, extent, step }: Window): string {
  if (extent.kind !== 'sliding') throw new Error(`C-SPARQL has no ${extent.kind} window`);
  return `FROM STREAM <${stream}> [RANGE ${extent.range}s ${step === extent.range ? 'TUMBLING' : `STEP ${step}s`}]`;
}

export function queryText({ operator, windows, oneGraph, dataset, form }: Query, name: string): string {
  const prefix = `PREFIX ontide: <${ONTIDE}>`;
  const isPlainCsparql = oneGraph && operator === 'RSTREAM';
  return [
    ...(isPlainCsparql ? [`REGISTER QUERY ${name} AS`, prefix] : [prefix, `REGISTER ${operator} <${name}> AS`]),
    headText(form),
    ...(dataset?.from.map((graph) => `FROM ${graph}`) ?? []),
    ...(dataset?.named.map((graph) => `FROM NAMED ${graph}`) ?? []),
    ...windows.map(oneGraph ? csparqlWindowText : windowText),
    bodyText(form),
    '',
  ].join('\n');
}
