// Column names that are unique in a plan: a readable stem, and a number that printing leaves out.

const MARK = '\u{1}';

export function stemOf(name: string): string {
  return name.split(MARK)[0];
}

export class Names {
  #count = 0;

  fresh(stem: string): string {
    return this.renaming()(stem);
  }

  /** Makes a whole set of names fresh at once. */
  renaming(): (name: string) => string {
    const suffix = `${MARK}${++this.#count}`;
    return (name) => name + suffix;
  }
}
