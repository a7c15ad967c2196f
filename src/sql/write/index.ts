// Writes plans as SQL, for the rows that stay in a database. Only what the database does as we do is written.

export { describeSql } from './describe.js';
export { planBehind, pushDown } from './push-down.js';
export { selectFrom } from './statements.js';
