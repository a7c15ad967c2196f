// Spells a stream's head, WHERE, GROUP BY and HAVING AGGREGATE as one SPARQL query.

import type { SourceText } from '../../../values/errors.js';
import { fault } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import type { WrittenFormula } from '../syntax/having.js';
import type { WrittenStream } from '../syntax/stream.js';
import { bracketed, implied } from '../syntax/tokens.js';

/** In brackets. A test that is in error is false, so its negation is true. */
function asExpression(formula: WrittenFormula, source: SourceText): Token[] {
  const { token } = formula;
  const negated = (part: WrittenFormula): Token[] => [
    ...implied('COALESCE ( !', token),
    ...asExpression(part, source),
    ...implied(', true )', token),
  ];
  switch (formula.kind) {
    case 'test':
      return bracketed(formula.tokens);
    case 'not':
      return bracketed(negated(formula.body));
    case 'if':
      return bracketed([
        ...negated(formula.parts[0]),
        ...implied('||', token),
        ...asExpression(formula.parts[1], source),
      ]);
    case 'and':
    case 'or': {
      const operator = implied(formula.kind === 'and' ? '&&' : '||', token);
      return bracketed(formula.parts.flatMap((part) => [...operator, ...asExpression(part, source)]).slice(1));
    }
    default: {
      const message = `${token.text} cannot be used in HAVING AGGREGATE, which sees groups and no states`;
      throw fault(source, token, 'invalid', message, 'Put it in the HAVING before GROUP BY.');
    }
  }
}

export function asSelect({ head, where, groupBy, condition }: WrittenStream, source: SourceText): Token[] {
  const [first] = head.items;
  if (first.text === '*' && groupBy.length > 0) {
    throw fault(source, first, 'invalid', 'SELECT * cannot be used with grouping', 'List the keys and aggregates.');
  }
  return [
    ...implied(head.isDistinct ? 'SELECT DISTINCT' : 'SELECT', head.token),
    ...head.items,
    ...implied('WHERE', head.token),
    ...(where ?? implied('{ }', head.token)),
    ...(groupBy.length > 0 ? [...implied('GROUP BY', groupBy[0]), ...groupBy] : []),
    ...(condition ? [...implied('HAVING', condition.token), ...asExpression(condition, source)] : []),
  ];
}
