// The SQL that a plan runs, for `explain`.

import { residentScans } from '../../plan/analyses/resident.js';
import type { Plan } from '../../plan/plan.js';
import { shortened } from '../../values/phrases.js';
import { DIALECTS } from './draft.js';
import { selectFrom } from './statements.js';

const LONGEST_SHOWN = 80;

export function describeSql(plan: Plan): string[] {
  return residentScans(plan).flatMap((scan) => {
    if (!scan.source.residence) return [];
    const { name, numbersParameters } = DIALECTS[scan.source.residence.dialect];
    const { text, parameters } = selectFrom(scan);
    const values = parameters.map(({ value }, i) => {
      const whole = String(value);
      const shown = shortened(whole, LONGEST_SHOWN);
      return `${numbersParameters ? '$' : '?'}${i + 1} = ${shown}`;
    });
    return [`${scan.source.name}, in ${name}:`, ...[...text.split('\n'), ...values].map((line) => `  ${line}`)];
  });
}
