// The ontology under which something is in a class whenever it is measured for that class, whatever the value.

import type { Axiom } from '../axiom.js';
import { Reasoner } from '../reasoner.js';

/** Any stated value also meets a threshold, and a temporal expression also holds where one of its operands does. */
export function relaxed({ axioms, strata }: Reasoner): Reasoner {
  const values = axioms.flatMap((axiom): Axiom[] =>
    axiom.kind === 'typedDomain' && axiom.bounds ? [{ ...axiom, datatype: undefined, bounds: undefined }] : [],
  );
  const operands = strata.definitions.flatMap(({ axiom }): Axiom[] =>
    axiom.kind === 'temporal'
      ? axiom.operands.map((sub) => ({ kind: 'subclass', sub, sup: axiom.sup, statement: axiom.statement }))
      : [],
  );
  return new Reasoner([...axioms, ...values, ...operands]);
}
