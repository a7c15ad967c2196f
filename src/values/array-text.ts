// Arrays as PostgreSQL writes them: `{1,"a b",NULL}`. An element is quoted just where it has to be, so an array has one
// spelling. A ranking is written as an array of pairs, each a value and its frequency: `{{a,5},{b,3}}`.

export type Texts = readonly (string | null)[];

export const EMPTY_ARRAY = '{}';

const NEEDS_QUOTES = /^$|^null$|[{},"\\ \t\n\r\v\f]/i;
const BLANK = /[ \t\n\r\v\f]/;

function spell(text: string | null): string {
  if (text === null) return 'NULL';
  return NEEDS_QUOTES.test(text) ? `"${text.replace(/["\\]/g, '\\$&')}"` : text;
}

// A row's array is mostly read right after it is made, and once for each subscript.
let lastArray = EMPTY_ARRAY;
let lastTexts: Texts = [];

export function joinArray(texts: Texts): string {
  lastTexts = texts;
  return (lastArray = `{${texts.map(spell).join(',')}}`);
}

/** Reads an element from `from`, and gives the place of the comma or brace after it, or -1. */
function readElement(text: string, from: number, texts: (string | null)[]): number {
  let at = from;
  while (BLANK.test(text.charAt(at))) at++;
  const isQuoted = text[at] === '"';
  const ends = isQuoted ? '"' : ',{}"';
  let element = '';
  let start = isQuoted ? ++at : at;
  for (; at < text.length && !ends.includes(text[at]); at++) {
    if (text[at] !== '\\') continue;
    element += text.slice(start, at);
    start = ++at;
  }
  let end = at;
  if (isQuoted)
    do at++;
    while (BLANK.test(text.charAt(at)));
  else while (end > start + Number(text[start - 1] === '\\') && BLANK.test(text[end - 1])) end--;
  const isPlain = !isQuoted && text[start - 1] !== '\\';
  element += text.slice(start, end);
  texts.push(isPlain && element.length === 4 && element.toUpperCase() === 'NULL' ? null : element);
  return (isQuoted || element !== '') && (text[at] === ',' || text[at] === '}') ? at : -1;
}

/** Takes any spelling of an array of one dimension. */
export function splitArray(written: string): Texts | undefined {
  if (written === lastArray) return lastTexts;
  const text = written.trim();
  if (/^\{\s*\}$/.test(text)) return [];
  if (text[0] !== '{') return undefined;
  const texts: (string | null)[] = [];
  let at = 0;
  do at = readElement(text, at + 1, texts);
  while (at >= 0 && text[at] === ',');
  if (at !== text.length - 1) return undefined;
  lastArray = written;
  return (lastTexts = texts);
}

export function concatArrays(arrays: readonly string[]): string {
  const insides: string[] = [];
  for (const array of arrays) if (array !== EMPTY_ARRAY) insides.push(array.slice(1, -1));
  return `{${insides.join(',')}}`;
}

export function joinPairs(pairs: readonly Texts[]): string {
  return `{${pairs.map(joinArray).join(',')}}`;
}

/** Takes only what `joinPairs` gives. */
export function splitPairs(text: string): Texts[] | undefined {
  const found = text.slice(1, -1).match(/\{(?:"(?:[^"\\]|\\.)*"|[^{}",]+),\d+\}/gs) ?? [];
  const pairs = found.map((pair) => splitArray(pair) ?? []);
  return pairs.every(({ length }) => length === 2) && joinPairs(pairs) === text ? pairs : undefined;
}
