// Knows the lines of units that loggers write below a header.

const SYMBOL = /^([[(].*[\])]|\S{0,4}[°%²³µ^]\S{0,4}|\w{1,3}\/\w{1,3})$/;
const WORD = /^(|-|[mk]?[mgsVAW]|[hk]?Pa|m?bar|ppm|kWh|lux|Hz|rpm|[Dd]eg ?[CF]?|Volts|TS|RN)$/;

/** An empty cell is the unit of what has none. */
export function isUnit(cell: string): boolean {
  return SYMBOL.test(cell) || WORD.test(cell);
}

/** They say nothing of what a column holds, though in a short file they would outweigh its values. */
export class UnitLines {
  /** No later row can be one. */
  isOver = false;
  #hasUnits = false;

  /** Of each row in turn. One more line may follow the units, to say how each value was taken. */
  includes(written: readonly string[]): boolean {
    if (this.isOver) return false;
    const cells = written.map((cell) => cell.trim());
    const units = cells.filter(isUnit);
    const isWords = !cells.some((cell) => /^([+-]?[.,]?\d|true$|false$)/i.test(cell));
    // A lone letter may as well be a grade.
    const isUnits = units.length >= cells.length / 2 && units.some((unit) => /^(?!n\/a$)(..|%)/i.test(unit));
    const isOne = isWords && (this.#hasUnits || isUnits);
    this.isOver = this.#hasUnits || !isOne;
    this.#hasUnits = true;
    return isOne;
  }
}
