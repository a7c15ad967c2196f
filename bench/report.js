// Prints the benchmark's tables.

import { availableParallelism, cpus } from 'node:os';

export const machine = () => `Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`;

export const whole = (number) => Math.round(number).toLocaleString('en-US');

export function printRow(name, ...cells) {
  console.log(name.padEnd(22) + cells.map((cell) => cell.padStart(16)).join(''));
}
