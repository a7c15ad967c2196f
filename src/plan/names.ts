// The names of columns. One that must be unique in a plan is a readable stem, and a number that printing leaves out.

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

/** Whether a column is a variable that the query's writer can name. */
export function isVisible(name: string): boolean {
  return name.startsWith('?') && !name.startsWith('?.');
}
