// A scenario's query in RSP-QL.

import type { Construct, Pattern, Query, Select, Window } from '../reference/scenario.js';

function patternText(pattern: Pattern): string {
  switch (pattern.kind) {
    case 'text':
      return pattern.text;
    case 'window':
      return `WINDOW ${pattern.name} ${groupText(pattern.where)}`;
    case 'union':
      return pattern.branches.map(groupText).join(' UNION ');
    case 'select':
      return `{ ${headText(pattern)} ${bodyText(pattern)} }`;
  }
}

function groupText(where: readonly Pattern[]): string {
  return `{\n${where.map(patternText).join('\n').replace(/^/gm, '  ')}\n}`;
}

function headText(form: Select | Construct): string {
  if (form.kind === 'construct') return `CONSTRUCT { ${form.template.map((triple) => triple.join(' ')).join(' . ')} }`;
  const columns = form.columns.map(({ variable, expression }) =>
    expression ? `(${expression} AS ${variable})` : variable,
  );
  return `SELECT ${form.distinct ? 'DISTINCT ' : ''}${columns.join(' ')}`;
}

function bodyText(form: Select | Construct): string {
  const clauses = [`WHERE ${groupText(form.where)}`];
  if (form.kind === 'select' && form.groupBy?.length) clauses.push(`GROUP BY ${form.groupBy.join(' ')}`);
  if (form.kind === 'select' && form.having) clauses.push(`HAVING (${form.having})`);
  return clauses.join(' ');
}

function windowText({ name, stream, range, step, closed }: Window): string {
  const edges = closed ? ` CLOSED ${closed}` : '';
  return `FROM NAMED WINDOW ${name} ON <${stream}> [RANGE PT${range}S STEP PT${step}S${edges}]`;
}

export function queryText({ operator, windows, form }: Query): string {
  return [`REGISTER ${operator} <q> AS`, headText(form), ...windows.map(windowText), bodyText(form), ''].join('\n');
}
