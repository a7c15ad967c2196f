// Seeded changes to a text: to its characters, its tokens and its bracketed groups, and splices from other texts.

/** Of a run of characters: enough to tell work that grows with the square of its length. */
const LONGEST_RUN = 150_000;
/** Of anything else that is repeated. */
const LONGEST_REPEAT = 30_000;

const TOKEN =
  /"(?:[^"\\\n]|\\.){0,200}"|'[^'\n]{0,200}'|<[^<>\s]{0,200}>|[?$@]?[A-Za-z_]\w*|\d+(?:\.\d+)?|\s+|[<>!=:&|^-]{2}|[^]/gu;
const CLOSER = new Map(['()', '[]', '{}'].map((pair) => [...pair]));

const NAMES = `__proto__ constructor prototype toString valueOf hasOwnProperty length then undefined null NaN Infinity
  this arguments eval _time _ é İ ß 𝒳`.split(/\s+/);
const NUMBERS =
  `0 -0 -1 1 00 0.0 .5 1. 0.0000000001 13 24 60 61 99 255 256 1001 9999 65536 1000000 2147483647 2147483648
  4294967296 9007199254740991 9007199254740993 9223372036854775808 -9223372036854775809 1e21 1e308 1e309 1e-400
  1e999999999 0x10 ${'9'.repeat(40)} ${'9'.repeat(400)} 0.${'0'.repeat(400)}1`.split(/\s+/);
const CHARACTERS = [
  ...'\0\t\n\r\v\x1B\x7F "\'`\\/%$#@&*?!^~|<>=+-_.,;:()[]{}09aZ',
  ...'\x85\xA0\xFF\u0130\u0301\u0661\u200B\u2028\u202E\u212A\uE000\uFEFF\uFFFD\uFFFF😀\u{10FFFF}',
  ...['\uD800', '\uDFFF', '\r\n', '\\u0000', '\\uD800', '\\U00110000', '\\u{', '%zz', '%00', '${', '$&', '*/', '/*'],
];

/** Gives whole numbers below a bound. */
export function randomFrom(seed) {
  let state = [...seed].reduce((hash, character) => Math.imul(hash ^ character.charCodeAt(0), 16777619), 2166136261);
  return (bound) => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * bound);
  };
}

export const tokensOf = (text) => text.match(TOKEN) ?? [];

/** Bytes are held as Latin-1, so that one mutator does for both. */
export const asBytes = (text) => Buffer.from(text).toString('latin1');

const rename = (text, from, to) => text.replace(/[A-Za-z_]\w*/g, (word) => (word === from ? to : word));

function kindOf(token) {
  if (/^\d/.test(token)) return 'number';
  if (/^[A-Z][A-Z_]+$/.test(token)) return 'keyword';
  if (/^\w/.test(token)) return 'name';
  if (/^\s/.test(token)) return 'space';
  if (/^([-+*/%=]|[<>!=]=?|&&|\|\|)$/.test(token)) return 'operator';
  return token.length > 1 && /^(["'<]...|["'?$@])/.test(token) ? token[0] : 'sign';
}

/** As pairs of the first token and the one after the last. */
function groupsOf(tokens) {
  const [open, groups] = [[], []];
  tokens.forEach((token, at) => {
    if (CLOSER.has(token)) open.push(at);
    else if (token === CLOSER.get(tokens[open.at(-1)])) groups.push([open.pop(), at + 1]);
  });
  return groups;
}

/** `donor` gives a text to splice from. */
export function mutator(random, donor, isBytes) {
  const pick = (items) => items[random(items.length)];
  const odd = (items) => (isBytes ? asBytes(pick(items)) : pick(items));
  const times = () => pick([2, 2, 3, 3, 5, 12, 30, 100, 1000, 20_000]);
  const repeat = (text, count) => text.repeat(Math.min(count, Math.ceil(LONGEST_REPEAT / (text.length || 1))));
  const span = (items) => {
    const from = random(items.length);
    return [from, from + 1 + random(pick([1, 3, 8, 30]))];
  };
  const put = (tokens, [from, to], text) => tokens.slice(0, from).join('') + text + tokens.slice(to).join('');
  const cut = (tokens, [from, to]) => tokens.slice(from, to).join('');
  const placeOf = (tokens, test) => pick(tokens.flatMap((token, at) => (test(kindOf(token)) ? at : [])));
  const replace = (tokens, test, make) => {
    const at = placeOf(tokens, test);
    return at === undefined ? undefined : put(tokens, [at, at + 1], make(tokens[at]));
  };
  const like = (tokens) => (token) => tokens[placeOf(tokens, (kind) => kind === kindOf(token))] ?? token;
  const isSolid = (kind) => kind !== 'space' && kind !== 'sign';

  const character = (text) => {
    const at = random(text.length + 1);
    const added = pick(['', odd(CHARACTERS), odd(CHARACTERS), String.fromCharCode(random(isBytes ? 256 : 128))]);
    return text.slice(0, at) + added + text.slice(at + (added ? random(2) : 1));
  };
  const number = (text) => {
    const found = pick([...text.matchAll(/\d+/g)]);
    return found && text.slice(0, found.index) + pick(NUMBERS) + text.slice(found.index + found[0].length);
  };
  const name = (text) => {
    const found = pick([...text.matchAll(/[A-Za-z_]\w*/g)]);
    if (!found) return undefined;
    if (random(2)) return rename(text, found[0], odd(NAMES));
    return text.slice(0, found.index) + odd(NAMES) + text.slice(found.index + found[0].length);
  };
  const lines = (text) => {
    const [own, other] = [text, pick([text, donor()])].map((each) => each.split(/(?<=\n)/));
    const at = random(own.length + 1);
    return put(own, [at, at + random(2)], random(4) ? pick(other) : '');
  };
  const truncate = (text) => text.slice(0, random(text.length));
  const lengthen = (text) => {
    const at = random(text.length);
    const run = random(4) ? repeat(text.slice(at, at + 1 + random(2)), times()) : text.charAt(at).repeat(LONGEST_RUN);
    return text.slice(0, at) + run + text.slice(at);
  };

  const ownToken = (_, tokens) => replace(tokens, isSolid, like(tokens));
  const otherToken = (_, tokens) => replace(tokens, isSolid, like(tokensOf(donor())));
  const quoted = (_, tokens) =>
    replace(
      tokens,
      (kind) => `"'<`.includes(kind),
      (token) => {
        const inner = token.slice(1, -1);
        return token[0] + (pick([character, character, number, name, lengthen, () => ''])(inner) ?? '') + token.at(-1);
      },
    );
  const remove = (_, tokens) => put(tokens, span(tokens), '');
  const splice = (text, tokens) => {
    const other = tokensOf(pick([text, donor()]));
    const [from, to] = span(tokens);
    return put(tokens, [from, pick([from, to])], cut(other, span(other)));
  };
  const repeatSpan = (_, tokens) => {
    const part = span(tokens);
    return put(tokens, part, repeat(cut(tokens, part), times()));
  };
  /** An item of a list, from one separator to the next like it. Copies may differ in their names. */
  const repeatItem = (_, tokens) => {
    const from = placeOf(tokens, (kind) => ['sign', 'operator', 'keyword'].includes(kind));
    const to = tokens.indexOf(tokens[from], from + 1);
    if (to < 0) return undefined;
    const item = cut(tokens, [from, to]);
    const varied = random(2) ? pick(item.match(/\b[a-z]\w*/g) ?? []) : undefined;
    const copies = Array.from({ length: repeat(item, times()).length / item.length }, (_, i) =>
      varied ? rename(item, varied, varied + i) : item,
    );
    return put(tokens, [from, from], copies.join(''));
  };
  const graft = (text, tokens) => {
    const [group, other] = [pick(groupsOf(tokens)), tokensOf(pick([text, donor()]))];
    const scion = group && pick(groupsOf(other).filter(([from]) => other[from] === tokens[group[0]]));
    return scion && put(tokens, group, random(8) ? cut(other, scion) : other[scion[0]] + other[scion[1] - 1]);
  };
  /** What lies between a group and one inside it, over and over. */
  const nest = (_, tokens) => {
    const groups = groupsOf(tokens);
    const outer = pick(groups);
    if (!outer) return undefined;
    const within = groups.filter(([from, to]) => from > outer[0] && to < outer[1] && tokens[from] === tokens[outer[0]]);
    const inner = pick(within) ?? [outer[0] + 1, outer[1] - 1];
    const [before, after] = [cut(tokens, [outer[0], inner[0]]), cut(tokens, [inner[1], outer[1]])];
    const depth = repeat(before + after, times()).length / (before + after).length;
    return put(tokens, outer, before.repeat(depth) + cut(tokens, inner) + after.repeat(depth));
  };

  /** A call stands in for another, or for a plain operand. */
  const call = (text, tokens) => {
    const callsIn = (all) =>
      groupsOf(all).flatMap(([from, to]) => (/^\w/.test(all[from - 1] ?? '') ? [[from - 1, to]] : []));
    const other = tokensOf(pick([text, donor()]));
    const [own, scion] = [pick(callsIn(tokens)), pick(callsIn(other))];
    if (!scion) return undefined;
    if (own && random(2))
      return random(2) ? put(tokens, own, cut(other, scion)) : put(tokens, [own[0], own[0] + 1], other[scion[0]]);
    return replace(
      tokens,
      (kind) => ['number', '?', "'"].includes(kind),
      () => cut(other, scion),
    );
  };

  // Those that tend to keep a text well formed come more often, since they reach what lies behind the parser.
  const gentle = [ownToken, otherToken, number, name, quoted, graft, call, lines];
  const rough = [character, character, truncate, lengthen, remove, splice, repeatSpan, repeatItem, nest];
  const changes = [...gentle, ...gentle, ...gentle, ...rough];
  return (seed) => {
    let text = seed;
    for (let left = pick([1, 1, 1, 1, 1, 2, 2, 4]), tries = 20; left > 0 && tries > 0; tries--) {
      const changed = pick(changes)(text, tokensOf(text)) ?? text;
      if (changed !== text) left--;
      text = changed.slice(0, LONGEST_RUN + LONGEST_REPEAT);
    }
    return text;
  };
}
