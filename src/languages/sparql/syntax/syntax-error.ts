// Says what the grammar found and what it expected, in a query writer's words.

import type { OntideError, SourceText } from '../../../values/errors.js';
import { locate } from '../../../values/errors.js';
import { oneOf } from '../../../values/phrases.js';
import { didYouMean } from '../../../values/suggest.js';
import { fault } from './cursor.js';
import type { Terminal } from './grammar.js';
import { FUNCTION, runGrammar, UNKNOWN } from './grammar.js';
import { ONTIDE } from '../../../values/vocabulary.js';
import { AGGREGATES, BUILT_INS, OWN_FUNCTIONS } from './keywords.js';
import type { Token } from './scanner.js';
import { describeToken, nesting } from './scanner.js';

const KEYWORDS = (
  'SELECT CONSTRUCT DISTINCT REDUCED AS FROM WHERE GRAPH OPTIONAL MINUS FILTER BIND UNION VALUES GROUP ORDER BY ' +
  'HAVING ASC DESC LIMIT OFFSET UNDEF IN EXISTS SEPARATOR'
).split(' ');
const SYMBOLS = '. ; , = * ( ) ] { }'.split(' ');
const OTHERS = ['VAR', 'IRIREF', 'STRING_LITERAL2', 'INTEGER', 'a', '||', '&&', FUNCTION, 'EOF'];

/** Each trial reads the query again up to the fault. */
const LONGEST_TRIED = 5000;

/** The parser's own list is of states merged together, and both too long and too short. Trying each is exact. */
function acceptedAfter(before: readonly Terminal[]): Set<string> {
  if (before.length > LONGEST_TRIED) return new Set();
  const accepts = (name: string): boolean => {
    const outcome = runGrammar([...before, { name, text: '0', index: 0 }]);
    return outcome.kind !== 'stuck' || outcome.position > before.length;
  };
  return new Set([...KEYWORDS, ...SYMBOLS, ...OTHERS].filter(accepts));
}

function keywordsIn(accepted: ReadonlySet<string>): string[] {
  return KEYWORDS.filter((name) => accepted.has(name)).flatMap((name) => (name === 'GRAPH' ? ['WINDOW', name] : name));
}

function describe(accepted: ReadonlySet<string>): string[] {
  const has = (name: string): boolean => accepted.has(name);
  const symbols = (...hidden: string[]): string[] =>
    SYMBOLS.filter((name) => has(name) && !hidden.includes(name)).map((name) => `'${name}'`);
  const implied = [...(has('&&') ? ['IN'] : []), ...(has(FUNCTION) ? ['EXISTS'] : [])];
  const keywords = keywordsIn(accepted).filter((name) => !implied.includes(name));
  const end = has('EOF') ? ['the end of the query'] : [];

  if (has('&&')) return ['an operator', ...keywords, ...symbols('=', '*', '(')];
  if (has(FUNCTION) && has('INTEGER')) return ['an expression', ...symbols('(')];
  if (has('FILTER') && has('INTEGER')) return ['a triple pattern', ...keywords, ...symbols('(')];
  if (has('a')) return ['a predicate', ...symbols('(', '{')];
  if (has('FILTER') && has(';')) return symbols('{');
  const terms = [
    ...(has('VAR') ? ['a variable'] : []),
    ...(has(FUNCTION) ? ['a function call'] : has('IRIREF') ? ['an IRI'] : []),
    ...(has('INTEGER') ? ['a literal'] : has('STRING_LITERAL2') ? ['a string'] : []),
  ];
  return [...terms, ...keywords, ...(has('INTEGER') ? symbols('(', '*') : symbols()), ...end];
}

const HABITS = new Map([
  ['AND', 'Write && for "and".'],
  ['OR', 'Write || for "or".'],
  ['==', 'Write = to compare.'],
  ['<>', 'Write != for "not equal".'],
  ['%', 'SPARQL has no remainder. Write ?a - ?b * FLOOR(?a / ?b).'],
  ['NULL', 'A missing value is an unbound variable. Test for it with BOUND(?x).'],
  ['FROM', 'Windows are declared after the SELECT clause or CONSTRUCT template of the outermost query, before WHERE.'],
  ['PREFIX', 'Prefixes are declared at the start of the query.'],
  ...['RSTREAM', 'ISTREAM', 'DSTREAM'].map((word): [string, string] => [
    word,
    `${word} follows REGISTER, or the SELECT or CONSTRUCT of the outermost query.`,
  ]),
  ['FOLLOWED', 'Write { … } SEQ { … } for each later match, or { … } NEXT { … } for the first.'],
  ['REGISTER', 'REGISTER comes once, before SELECT or CONSTRUCT.'],
]);

function unclosedBracket(tokens: readonly Token[]): Token | undefined {
  const open: Token[] = [];
  for (const token of tokens) {
    if (nesting(token) > 0) open.push(token);
    else if (nesting(token) < 0) open.pop();
  }
  return open.pop();
}

function hintFor(
  source: SourceText,
  tokens: readonly Token[],
  index: number,
  accepted: ReadonlySet<string>,
): string | undefined {
  const token = tokens[index];
  const keyword = token.key;
  const previous = index > 0 ? tokens[index - 1].text : '';
  const habit = HABITS.get(token.text.toUpperCase()) ?? HABITS.get(previous + token.text);
  if (habit) return habit;
  if (keyword === 'A') return accepted.has('a') ? 'The keyword a is written in lower case.' : 'Here, write rdf:type.';
  if (keyword === 'WINDOW' && tokens[0].key === 'CONSTRUCT' && accepted.has('}')) {
    return 'A template has only triples. Write CONSTRUCT { … } FROM NAMED WINDOW … WHERE { WINDOW … }.';
  }
  if (index === 1 && tokens[0].key === 'CONSTRUCT' && token.kind !== 'word') return 'A template stands in braces.';
  if (keyword === 'GROUP' && accepted.has('HAVING')) return 'SELECT * cannot be used with GROUP BY.';

  const isBareWord = tokens.at(index + 1)?.text !== '(';
  const isCall = (BUILT_INS.has(keyword) || AGGREGATES.has(keyword)) && !isBareWord;
  if (isCall && accepted.has('FILTER')) return 'A condition needs FILTER before it.';
  const isSelecting = accepted.has('VAR') && accepted.has('(') && !accepted.has('IRIREF');
  if ((isSelecting && (isCall || keyword === 'AS')) || (keyword === ')' && accepted.has('AS') && !accepted.has(')'))) {
    return 'A selected expression needs brackets and a name: (expression AS ?name).';
  }
  if (token.kind === 'word') {
    const names = 'A variable starts with ?, a name needs a prefix, as in :name, and a string needs quotes.';
    const isTermExpected = accepted.has('VAR') && !isCall && !KEYWORDS.includes(keyword);
    return didYouMean(keyword, keywordsIn(accepted)) ?? (isTermExpected ? names : undefined);
  }
  if (token.kind === 'end' || nesting(token) < 0) {
    const open = unclosedBracket(tokens.slice(0, index));
    if (!open || ['()', '[]', '{}'].includes(open.text + token.text)) return undefined;
    const { line, column } = locate(source, open.offset);
    return `The '${open.text}' at line ${line}, column ${column} is not closed.`;
  }
  if (token.kind === 'iri' && accepted.has('&&')) return 'That reads as an IRI. To compare, put a space after <.';
  if (keyword === '<' && accepted.has('IRIREF')) return 'An IRI ends with >, and cannot have a space in it.';
  if (keyword === ',' && accepted.has('VAR') && !accepted.has('IRIREF')) return 'Variables are separated by spaces.';
  return token.kind !== 'symbol' && accepted.has('.') ? "Is a '.' or ';' missing before it?" : undefined;
}

export function syntaxError(
  source: SourceText,
  tokens: readonly Token[],
  terminals: readonly Terminal[],
  position: number,
): OntideError {
  const { name, index } = terminals[Math.min(position, terminals.length - 1)];
  const token = tokens[index];
  const accepted = acceptedAfter(terminals.slice(0, position));
  const hint = hintFor(source, tokens, index, accepted);

  const isCall = name === UNKNOWN && token.kind === 'word' && tokens[index + 1].text === '(';
  if (isCall && accepted.has(FUNCTION) && !didYouMean(token.text, keywordsIn(accepted))) {
    const functions = [...[...BUILT_INS.values()].map((builtIn) => builtIn.name), ...AGGREGATES.keys()];
    const own = OWN_FUNCTIONS.map((iri) => iri.slice(ONTIDE.length));
    const near = didYouMean(token.text, [...functions, ...own], (each) =>
      own.includes(each) ? `ontide:${each}` : each,
    );
    const unprefixed = own.includes(token.text) ? `Did you mean ontide:${token.text}?` : undefined;
    return fault(source, token, 'unknown', `unknown function ${token.text}`, unprefixed ?? near);
  }
  const expected = oneOf(describe(accepted));
  const found = describeToken(token);
  const message = expected ? `expected ${expected} but found ${found}` : `did not expect ${found} here`;
  return fault(source, token, 'syntax', message, hint);
}
