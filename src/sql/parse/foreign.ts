// What a script that was written for another system may have. Each is refused by name, with what to do instead.

import type { Cursor } from './tokens.js';
import { isName } from './tokens.js';

const STATEMENTS = 'A script has CREATE VIEW, CREATE FOREIGN TABLE and CREATE STREAM.';
const INSTEAD: readonly (readonly [string, string])[] = [
  ['INSERT, COPY', 'Push rows with POST /streams/NAME.'],
  ['DROP', 'Remove a view with DELETE /queries/NAME, or from its file.'],
  ['ALTER', 'Register the new text under the same name.'],
  ['CREATE TABLE', 'List a table under "tables" in the project file.'],
  ['CREATE EXTENSION', "Leave it out: PipelineDB's forms and PostGIS's functions are built in."],
  ['CREATE INDEX, CREATE UNIQUE INDEX', 'Leave it out: a join indexes its inputs.'],
  ['ACTIVATE, DEACTIVATE, REFRESH', 'A view runs for as long as it is registered.'],
  ['EXPLAIN', 'Run ontide explain.'],
  ['UPDATE, DELETE, TRUNCATE, SET, BEGIN, COMMIT, GRANT, COMMENT', STATEMENTS],
  ['CREATE FUNCTION, CREATE OR REPLACE FUNCTION, CREATE AGGREGATE, CREATE TRIGGER', STATEMENTS],
  ['CREATE SCHEMA, CREATE TYPE, CREATE SEQUENCE, CREATE TEMP, CREATE TEMPORARY', STATEMENTS],
];

export function refuseForeignStatement(cursor: Cursor): void {
  for (const [features, hint] of INSTEAD) {
    const seen = features.split(', ').find((feature) => cursor.sees(...feature.split(' ')));
    if (seen) throw cursor.unsupported(seen, cursor.peek(), hint);
  }
}

/** Those that stand in place of a stream, after one, or at the end of a query. No valid text starts as they do. */
export function refuseForeignClause(cursor: Cursor): void {
  const [first, second, third] = [0, 1, 2].map((ahead) => cursor.peek(ahead));
  const refuse = (feature: string, hint: string): never => {
    throw cursor.unsupported(feature, first, hint);
  };
  if (cursor.sees('FILTER', '{')) refuse('FILTER { … }', 'Write a subquery: (SELECT * FROM s WHERE condition) AS a.');
  if (first.key === 'PUBLISH' && isName(second) && third.kind === 'end') {
    refuse('PUBLISH', `Write CREATE VIEW ${second.text} AS before the query.`);
  }
  if (cursor.sees('THEN', 'EXECUTE')) {
    refuse('THEN EXECUTE PROCEDURE', 'Subscribe to the view, or publish it to a webhook or a broker.');
  }
  if ((cursor.sees('SAMPLE', '(') && third.kind === 'number') || (second.key === '%' && third.key === 'SAMPLE')) {
    refuse('SAMPLE', 'The same rows must give the same answers. Choose them by a column, as in WHERE id % 10 = 0.');
  }
}
