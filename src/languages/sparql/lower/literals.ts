// Warns of typed literals that have no value, since every comparison with one is an error that drops the row.

import { FUNCTION_NAMES, resolveFunction } from '../../../values/functions/registry.js';
import { literal } from '../../../values/term.js';
import { XSD } from '../../../values/vocabulary.js';
import type { Syntax } from '../syntax/syntax.js';
import { stringOf } from '../syntax/names.js';
import type { Token } from '../syntax/scanner.js';
import { isIri } from '../syntax/scanner.js';
import { checkGeosparqlTokens } from './geosparql.js';
import type { Warnings } from '../../syntax/warnings.js';

/** The datatypes that have a cast, by their IRIs in lower case. */
const DATATYPES = new Map(
  FUNCTION_NAMES.filter((name) => name.startsWith(XSD)).map((name) => [name.toLowerCase(), name]),
);

const EXAMPLES = new Map([
  [`${XSD}dateTime`, '2026-03-01T06:00:00Z'],
  [`${XSD}date`, '2026-03-01'],
  [`${XSD}time`, '06:00:00'],
  [`${XSD}duration`, 'PT5S'],
  [`${XSD}dayTimeDuration`, 'PT5S'],
  [`${XSD}yearMonthDuration`, 'P1M'],
]);

function isWellFormed(text: string, datatype: string): boolean {
  return resolveFunction(datatype, ['term'])?.apply(literal(text) as never) !== null;
}

export function warnOfLiterals(tokens: readonly Token[], syntax: Syntax, warnings: Warnings): void {
  const { source, names } = syntax;
  checkGeosparqlTokens(tokens, syntax, warnings);
  tokens.forEach((token, index) => {
    if (token.kind !== 'string' || tokens[index + 1].text !== '^^' || !isIri(tokens[index + 2])) return;
    const type = tokens[index + 2];
    const written = names.iri(type);
    const datatype = DATATYPES.get(written.toLowerCase());
    if (datatype === undefined) return;
    if (datatype !== written) {
      warnings.add(type, `unknown datatype ${type.text}`, `Did you mean xsd:${datatype.slice(XSD.length)}?`);
    } else if (!isWellFormed(stringOf(source, token), datatype)) {
      const example = EXAMPLES.get(datatype);
      const message = `${token.text} is not a valid ${type.text}, so it cannot be compared or computed with`;
      warnings.add(token, message, example && `Write it like "${example}".`);
    }
  });
}
