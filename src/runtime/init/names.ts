// Makes names for IRIs and streams from what people call their columns and files.

const SPELLED_OUT: Readonly<Record<string, string>> = { ä: 'ae', ö: 'oe', ü: 'ue', Ä: 'Ae', Ö: 'Oe', Ü: 'Ue', ß: 'ss' };
const BRACKETED = /(?<!\s)\s*(\[[^[\]]*\]|\([^()]*\))/g;
const ELEMENT = /\[(\d+)\]/g;
/** The queries have these, and a stream cannot. */
const TAKEN = ['summary', 'map', 'violations'];

function partsOf(text: string): string[] {
  const plain = text
    .normalize('NFC')
    .replace(/[äöüÄÖÜß]/g, (letter) => SPELLED_OUT[letter])
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC');
  return plain.match(/[\p{L}\d]+/gu) ?? [];
}

function withoutUnit(name: string): string {
  const bare = name.replace(ELEMENT, ' $1').replace(BRACKETED, '');
  return partsOf(bare).length > 0 ? bare : name;
}

/** In lower case and without a unit in brackets: `avgSpeed [km/h]` has `avg` and `speed`. */
export function wordsOf(name: string): string[] {
  return partsOf(withoutUnit(name).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).map((word) => word.toLowerCase());
}

export function capitalised(word: string): string {
  return word.replace(/^./u, (first) => first.toUpperCase());
}

function camelCase(text: string): string {
  const words = wordsOf(text);
  const name = words.map((word, i) => (i === 0 ? word : capitalised(word))).join('');
  return /^\d/.test(name) ? `n${name}` : name;
}

/** For each of these, a name that is valid after a prefix, and that no other has in any case. */
export function localNames(names: readonly string[]): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    names.map((name) => {
      const stem = camelCase(name) || 'column';
      let local = stem;
      for (let count = 2; taken.has(local.toLowerCase()); count++) local = `${stem}_${count}`;
      taken.add(local.toLowerCase());
      return [name, local];
    }),
  );
}

export function streamName(title: string): string {
  const name = camelCase(title);
  return /^\w{1,40}$/.test(name) && !TAKEN.includes(name) && name !== 'null' ? name : 'readings';
}

/** A line break would end a line of the mapping, and the project file would take `${…}` for a variable. */
export function isWritable(name: string): boolean {
  return name.trim() !== '' && name.length < 500 && !/\p{Cc}|[\u2028\u2029]|\$\{/u.test(name);
}
