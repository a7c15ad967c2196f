import type { Statement } from '../../plan/database.js';
import type { Scan } from '../../plan/plan.js';

export function selectFrom(scan: Scan, keys?: object): Statement {
  throw new Error(`${scan.source.name} ${typeof keys}`);
}
