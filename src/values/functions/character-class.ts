// The character classes of XPath's regular expressions, written for RE2. It has no subtraction, so a class that uses
// one is worked out as ranges of code points.

export type Range = readonly [first: number, last: number];

interface Category {
  /** A Unicode general category, such as `Lu`. */
  readonly category: string;
  readonly negated: boolean;
}

export type Member = Range | Category;

export interface CharacterClass {
  readonly members: readonly Member[];
  readonly negated: boolean;
  readonly without?: CharacterClass;
}

const LAST_CODE_POINT = 0x10ffff;

/** The ranges may overlap and come in any order. */
function complement(ranges: readonly Range[]): Range[] {
  const gaps: Range[] = [];
  let next = 0;
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (first > next) gaps.push([next, first - 1]);
    next = Math.max(next, last + 1);
  }
  return next > LAST_CODE_POINT ? gaps : [...gaps, [next, LAST_CODE_POINT]];
}

/** Each two characters are the ends of a range. */
function rangesBetween(ends: string): Range[] {
  const points = Array.from(ends, (char) => char.codePointAt(0)!);
  return Array.from({ length: points.length / 2 }, (_, i) => [points[2 * i], points[2 * i + 1]]);
}

function categories(...names: string[]): Category[] {
  return names.map((category) => ({ category, negated: false }));
}

const SPACE = rangesBetween('\t\n\r\r  ');
const NAME_START = rangesBetween(
  '::AZ__az\xC0\xD6\xD8\xF6\xF8\u02FF\u0370\u037D\u037F\u1FFF\u200C\u200D\u2070\u218F\u2C00\u2FEF' +
    '\u3001\uD7FF\uF900\uFDCF\uFDF0\uFFFD\u{10000}\u{EFFFF}',
);
const NAME = [...NAME_START, ...rangesBetween('-.09\xB7\xB7\u0300\u036F\u203F\u2040')];

/** What `\d`, `\s` and their kin stand for, by letter. */
export const CLASS_ESCAPES: ReadonlyMap<string, readonly Member[]> = new Map<string, readonly Member[]>([
  ['d', categories('Nd')],
  ['D', [{ category: 'Nd', negated: true }]],
  ['w', categories('L', 'M', 'N', 'S')],
  ['W', categories('P', 'Z', 'C')],
  ['s', SPACE],
  ['S', complement(SPACE)],
  ['i', NAME_START],
  ['I', complement(NAME_START)],
  ['c', NAME],
  ['C', complement(NAME)],
]);

export function isCategory(name: string): boolean {
  return /^(?:L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|Z[slp]?|S[mcko]?|C[cfon]?)$/.test(name);
}

const categoryRanges = new Map<string, Range[]>();

function scanCategory(category: string): Range[] {
  const test = new RegExp(`\\p{${category}}`, 'u');
  const ranges: [number, number][] = [];
  for (let point = 0; point <= LAST_CODE_POINT; point++) {
    if (!test.test(String.fromCodePoint(point))) continue;
    const last = ranges.at(-1);
    if (last?.[1] === point - 1) last[1] = point;
    else ranges.push([point, point]);
  }
  categoryRanges.set(category, ranges);
  return ranges;
}

function rangesOfMember(member: Member): Range[] {
  if (!('category' in member)) return [member];
  const ranges = categoryRanges.get(member.category) ?? scanCategory(member.category);
  return member.negated ? complement(ranges) : ranges;
}

function rangesOf({ members, negated, without }: CharacterClass): Range[] {
  const listed = members.flatMap(rangesOfMember);
  return complement([...(negated ? listed : complement(listed)), ...(without ? rangesOf(without) : [])]);
}

export function writeCodePoint(point: number): string {
  return `\\x{${point.toString(16)}}`;
}

function writeMember(member: Member): string {
  if ('category' in member) return `\\${member.negated ? 'P' : 'p'}{${member.category}}`;
  return `${writeCodePoint(member[0])}-${writeCodePoint(member[1])}`;
}

export function writeClass(set: CharacterClass): string {
  if (!set.without) return `[${set.negated ? '^' : ''}${set.members.map(writeMember).join('')}]`;
  const members = rangesOf(set);
  return writeClass(
    members.length > 0 ? { members, negated: false } : { members: [[0, LAST_CODE_POINT]], negated: true },
  );
}
