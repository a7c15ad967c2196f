// Tells apart the tokens of Turtle, and of the sentences and plans in which the service quotes it.

/** `typed` is a number that is written with its datatype. */
export type TokenKind =
  'typed' | 'string' | 'iri' | 'comment' | 'variable' | 'time' | 'place' | 'name' | 'number' | 'plain';

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
}

const PATTERNS: readonly (readonly [TokenKind, RegExp])[] = [
  ['typed', /"[+-]?[\d.]+(?:[eE][+-]?\d+)?"\^\^xsd:(?:decimal|double|float|integer|int|long)\b/u],
  ['string', /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|(?<![\p{L}\p{N}])'(?:[^'\\\n]|\\.)*'/u],
  ['iri', /<[^<>"\s]+>/u],
  ['comment', /(?<![\p{L}\p{N}_])#.*/u],
  ['variable', /\?[\p{L}\p{N}_#]+/u],
  ['time', /\d{4}-\d\d-\d\dT[\d:.]+Z/u],
  ['place', /[\w-]+\.(?:ttl|owl|rdf|nt|rq|obda|starql|csv):\d+/u],
  ['name', /(?:\p{L}[\p{L}\p{N}_.-]*)?:(?:\.*(?:[\p{L}\p{N}_:%-]|\\.))+/u],
  ['number', /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\p{L}\p{N}])/u],
  ['plain', /[\p{L}\p{N}_]+(?:#\d+|:)?|\s+|[^]/u],
];

const TOKEN = new RegExp(PATTERNS.map(([, pattern]) => `(${pattern.source})`).join('|'), 'gu');

/** Their texts make up the whole text. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [kind] = PATTERNS[match.indexOf(match[0], 1) - 1];
    const last = tokens.at(-1);
    if (kind === 'plain' && last?.kind === 'plain') tokens[tokens.length - 1] = { kind, text: last.text + match[0] };
    else tokens.push({ kind, text: match[0] });
  }
  return tokens;
}
