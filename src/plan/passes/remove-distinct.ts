// distinct(R) = R, where R's columns include a key.

import { identifies } from '../analyses/keys.js';
import { namesOf } from '../columns.js';
import type { Plan } from '../plan.js';
import { transform } from '../walk.js';

export function removeDistinct(plan: Plan): Plan {
  return transform(plan, (node) =>
    node.kind === 'distinct' && identifies(namesOf(node), node.input) ? node.input : node,
  );
}
