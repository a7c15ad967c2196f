// CSV for a spreadsheet, in which no text can become a formula.

/** Without it, Excel reads UTF-8 as its own code page. */
export const BYTE_ORDER_MARK = '\uFEFF';

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/**
 * Where a formula would begin. A spreadsheet that expects semicolons or tabs overlooks our quotes, so for it a cell
 * also begins after one of those, or after a line break. Some take the full-width signs too.
 */
const FORMULA = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|["\0])*[=+\-@＝＋－＠])|^(?=[\t\r])/g;

/** After an apostrophe, a formula is text. */
function cell(text: string): string {
  const inert = NUMBER.test(text) ? text : text.replace(FORMULA, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function spreadsheetLine(texts: readonly string[]): string {
  return `${texts.map(cell).join(',')}\r\n`;
}
