// Makes a server ready to replicate a table: checks its settings, and finds or makes the publication and the slot.

import { createHash } from 'node:crypto';
import { quoteName, quoteText } from '../../../sql/quoting.js';
import { OntideError } from '../../../values/errors.js';
import type { Diagnostic } from '../../../values/errors.js';
import type { DatabaseTable } from '../table.js';
import { Refusal } from './session.js';
import type { PostgresSession } from './session.js';

const NO_PRIVILEGE = '42501';
/** Two streams of one table may both find that its publication is missing. */
const DUPLICATE = ['42710', '23505'];
const PUBLICATION_OPTIONS = 'publish_via_partition_root = true';

/** A name that fits PostgreSQL's rules, and stands for all of its parts. */
export function nameFor(label: string, ...parts: string[]): string {
  const hash = createHash('sha256').update(JSON.stringify([label, ...parts]));
  return `ontide_${label.toLowerCase().replace(/\W/g, '_').slice(0, 40)}_${hash.digest('hex').slice(0, 12)}`;
}

/** Over an ordinary connection, since the server turns one for replication away with less to go on. */
export async function checkServer({ pool, found, name }: DatabaseTable): Promise<void> {
  const [[level, user, mayReplicate, kind]] = await pool.ask(
    `SELECT current_setting('wal_level'), rolname, rolsuper OR rolreplication OR EXISTS (
        SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'member')),
      (SELECT relkind FROM pg_class WHERE oid = $1::regclass) FROM pg_roles WHERE rolname = current_user`,
    found.sql,
  );
  const refuse = (problem: string, hint: string): never => {
    throw new OntideError('invalid', `${name} cannot be followed: ${problem}`, undefined, hint);
  };
  if (kind !== 'r' && kind !== 'p') refuse('it is not a table', 'Follow the table that the view reads.');
  if (level !== 'logical') {
    refuse(`wal_level is ${level}`, 'Run ALTER SYSTEM SET wal_level = logical, and restart PostgreSQL.');
  }
  if (mayReplicate !== 't') {
    refuse(`role ${user} may not replicate`, `Run ALTER ROLE ${quoteName(user as string)} REPLICATION.`);
  }
}

export interface Family {
  /** The table, and those that are part of it. */
  readonly ids: ReadonlySet<number>;
  /** Without a replica identity, to publish updates and deletes would make the server refuse them. */
  readonly hasIdentity: boolean;
}

export async function familyOf(session: PostgresSession, { found }: DatabaseTable): Promise<Family> {
  const rows = await session.run(`
    WITH RECURSIVE family(id) AS (
      SELECT ${quoteText(found.sql)}::regclass::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)
    SELECT id, relreplident = 'f' OR pg_get_replica_identity_index(id) IS NOT NULL OR relkind = 'p' AND EXISTS (
      SELECT FROM pg_index WHERE indrelid = id AND indisprimary) FROM family JOIN pg_class ON oid = id`);
  return { ids: new Set(rows.map(([id]) => Number(id))), hasIdentity: rows.every(([, has]) => has === 't') };
}

/** One that `isOwn` is mended if its table has been made anew. Gives a warning if it leaves changes out. */
export async function ensurePublication(
  session: PostgresSession,
  table: DatabaseTable,
  { publication, isOwn }: { readonly publication: string; readonly isOwn: boolean },
  { hasIdentity }: Family,
): Promise<Diagnostic | undefined> {
  const { sql, name } = table.found;
  const look = async (): Promise<boolean[] | undefined> => {
    const rows = await session.run(`
      SELECT pubinsert AND EXISTS (SELECT FROM pg_publication_tables t WHERE t.pubname = p.pubname
          AND format('%I.%I', schemaname, tablename)::regclass = ${quoteText(sql)}::regclass),
        pubupdate AND pubdelete FROM pg_publication p WHERE pubname = ${quoteText(publication)}`);
    return rows.at(0)?.map((flag) => flag === 't');
  };
  const named = quoteName(publication);
  const publish = `publish = 'insert, truncate${hasIdentity ? ', update, delete' : ''}'`;
  const create = `CREATE PUBLICATION ${named} FOR TABLE ${sql} WITH (${publish}, ${PUBLICATION_OPTIONS})`;
  const mend = `ALTER PUBLICATION ${named} SET (${publish}, ${PUBLICATION_OPTIONS}); ALTER PUBLICATION ${named} SET TABLE ${sql}`;
  let state = await look();
  if (!state || (isOwn && (!state[0] || (state[1] && !hasIdentity)))) {
    const statement = state ? mend : create;
    await session.run(statement).catch((error: unknown) => {
      if (error instanceof Refusal && DUPLICATE.includes(error.state)) return;
      if (!(error instanceof Refusal) || error.state !== NO_PRIVILEGE) throw error;
      const hint = `Have the table's owner run: ${statement}. Or name a publication that exists with "publication".`;
      throw new OntideError('invalid', `cannot publish ${name}: ${error.message}`, undefined, hint);
    });
    state = await look();
  }
  if (!state?.[0]) {
    const hint = `Run ALTER PUBLICATION ${named} ADD TABLE ${sql}. For a partitioned table, set ${PUBLICATION_OPTIONS}.`;
    throw new OntideError(
      'invalid',
      `publication ${publication} does not have the inserts of ${name}`,
      undefined,
      hint,
    );
  }
  if (state[1]) return undefined;
  const why = hasIdentity ? `publication ${publication} leaves them out` : 'it has no primary key';
  return { message: `updates and deletes of ${table.name} go unnoticed, since ${why}` };
}

export function lostSlot(slot: string, table: DatabaseTable, exists: boolean): OntideError {
  const drop = exists ? `SELECT pg_drop_replication_slot('${slot}'); ` : '';
  const message = `the replication slot ${slot} of ${table.name} ${exists ? 'has lost its log' : 'is gone'}, so the rows since the last stored one cannot be had`;
  const hint = `To go on without them, run: ${drop}SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput')`;
  return new OntideError('invalid', message, undefined, hint);
}

export async function slotExists(session: PostgresSession, slot: string, table: DatabaseTable): Promise<boolean> {
  const rows = await session.run(`
    SELECT plugin = 'pgoutput' AND database = current_database(), wal_status, active_pid
    FROM pg_replication_slots WHERE slot_name = ${quoteText(slot)}`);
  if (rows.length === 0) return false;
  const [[fits, status, user]] = rows;
  if (fits !== 't') {
    const message = `the replication slot ${slot} is not one for pgoutput in this database`;
    throw new OntideError('invalid', message, undefined, 'Name another with "slot".');
  }
  if (status === 'lost') throw lostSlot(slot, table, true);
  // It may be this service's last run, which the server has yet to miss.
  if (user !== null) throw new OntideError('io', `the replication slot ${slot} is in use by server process ${user}`);
  return true;
}
