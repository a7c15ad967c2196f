// Has SPARQL's grammar read a piece of a script, which is put into the form of a whole query for that.

import { FUNCTION_NAMES } from '../../../values/functions/registry.js';
import { ONTIDE, XSD } from '../../../values/vocabulary.js';
import { iri, RDF_TYPE } from '../../../values/term.js';
import { warnOfLiterals } from '../../sparql/lower/literals.js';
import type { Warnings } from '../../syntax/warnings.js';
import { STATISTICS } from '../../sparql/syntax/keywords.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { isIri, tokenAt } from '../../sparql/syntax/scanner.js';
import { Syntax, variableName } from '../../sparql/syntax/syntax.js';
import type { Script } from '../syntax/script.js';

/** Ontide's own aggregates need no prefix here. */
export const STATISTIC_WORDS: ReadonlyMap<string, string> = new Map([
  ...[...STATISTICS.keys()].map((name): [string, string] => [name.slice(ONTIDE.length).toUpperCase(), name]),
  ...['CORR', 'PEARSONCORRELATION'].map((word): [string, string] => [word, `${ONTIDE}correlation`]),
]);

const DATATYPES = new Map(
  FUNCTION_NAMES.filter((name) => name.startsWith(XSD)).map((name) => [name.slice(XSD.length).toLowerCase(), name]),
);

export class Fragments {
  /** The offset at which each variable and IRI is first met. */
  readonly mentions = new Map<string, number>();

  constructor(
    readonly script: Script,
    readonly warnings: Warnings,
  ) {}

  parse(written: readonly Token[]): Syntax {
    const { source, names } = this.script;
    const tokens = written.map((token, i) => this.#respelled(token, written.at(i + 1)));
    tokens.push(tokenAt('end', '', written[written.length - 1]));
    const syntax = new Syntax(source, names, tokens);
    warnOfLiterals(tokens, syntax, this.warnings);
    for (const token of tokens) {
      if (token.kind === 'variable') this.mention(variableName(token), token);
      else if (isIri(token)) this.mention(iri(names.iri(token)), token);
      else if (token.text === 'a') this.mention(RDF_TYPE, token);
    }
    return syntax;
  }

  mention(name: string, { offset }: Token): void {
    if (!this.mentions.has(name)) this.mentions.set(name, offset);
  }

  #respelled(token: Token, next: Token | undefined): Token {
    const meant = next?.text === '(' ? STATISTIC_WORDS.get(token.key) : undefined;
    const name = meant ?? this.#datatypeOf(token);
    return name === undefined ? token : tokenAt('iri', `<${name}>`, token);
  }

  /** Real files write XSD:DATETIME. */
  #datatypeOf({ kind, text }: Token): string | undefined {
    if (kind !== 'prefixed' || !/^xsd:/i.test(text)) return undefined;
    const [prefix, local] = [text.slice(0, 3), text.slice(4)];
    const { prefixes } = this.script.names;
    if (prefix in prefixes && prefixes[prefix] !== XSD) return undefined;
    const name = DATATYPES.get(local.toLowerCase()) ?? XSD + local;
    return prefix in prefixes && name === XSD + local ? undefined : name;
  }
}
