// Prints the benchmark's tables.

export const whole = (number) => Math.round(number).toLocaleString('en-US');

export function printRow(name, ...cells) {
  console.log(name.padEnd(22) + cells.map((cell) => cell.padStart(16)).join(''));
}
