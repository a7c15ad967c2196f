// Fuses a chain of filters, projections and joins with static rows into one generated loop over a batch.

import type { Batch, Vector } from '../../values/batch.js';
import { concat, gatherVector, newValues } from '../../values/batch.js';
import { holding } from '../../values/effort.js';
import type { Layout } from '../layout.js';
import type { Change, Sink } from '../operator.js';
import { added } from '../operator.js';
import { grownInts } from '../state/arrays.js';
import type { Slot } from './expression.js';
import type { Stage } from './stages.js';
import { StageWriter } from './stages.js';

/** What a lookup's output may grow to before it is handed on. */
const JOIN_BATCH = 4096;

/**
 * One function for all pipelines. V8 shares optimised code between those with the same text, and would leave it at
 * every call that had a closure of its own as the target.
 */
function emit(sink: Sink, { sign, exit }: Change, size: number, vectors: Vector[]): void {
  sink({ size, vectors, sign, exit });
}

/** For each output column, the input column that it is row for row, if any: that vector needs no copy. */
function passedThrough(input: Layout, stages: readonly Stage[]): Map<string, number | undefined> {
  let places = new Map<string, number | undefined>(input.columns.map(({ name }, i) => [name, i]));
  for (const stage of stages) {
    if (stage.kind !== 'project') return new Map();
    const before = places;
    places = new Map(
      stage.outputs.map(({ name, expr }) => [name, before.get(expr.kind === 'column' ? expr.name : '')]),
    );
  }
  return places;
}

/** The input's place of each column, if the stages only pick and rename columns. */
function placesPicked(input: Layout, stages: readonly Stage[], output: Layout): number[] | undefined {
  const passed = passedThrough(input, stages);
  const places = output.columns.map(({ name }) => passed.get(name));
  return stages.every(({ kind }) => kind === 'project') && places.every((place) => place !== undefined)
    ? places
    : undefined;
}

export function compilePipeline(input: Layout, stages: readonly Stage[], output: Layout, sink: Sink): Sink {
  const places = placesPicked(input, stages, output);
  if (places) {
    return (change) =>
      emit(
        sink,
        change,
        change.size,
        places.map((place) => change.vectors[place]),
      );
  }
  return generate(input, stages, output, sink);
}

/**
 * A column that is only carried along is not copied in the loop. The loop notes the rows, and the column is gathered
 * afterwards in its own layout, or handed on as it is if every row came through.
 */
function generate(input: Layout, stages: readonly Stage[], output: Layout, sink: Sink): Sink {
  const writer = new StageWriter();
  const { code } = writer;
  const inputs = input.columns.map((_, i) => code.define(`change.vectors[${i}]`));
  const preamble = code.gap();
  code.line('for (let row = 0; row < size; row++) {');
  writer.load(input, inputs, 'row');
  for (const stage of stages) writer.write(stage);

  const dropsRows = stages.some(({ kind }) => kind !== 'project' && kind !== 'exists');
  const allocations: string[] = [];
  const stores: string[] = [];
  const notes = new Map<string, string>();
  const notesOf = (row: string): string => {
    if (!notes.has(row)) {
      const [name, kept] = [code.fresh(), code.refer({ rows: new Int32Array(0) })];
      notes.set(row, name);
      allocations.push(`${name} = ${kept}.rows = ${code.refer(grownInts)}(${kept}.rows, capacity)`);
      stores.push(`${name}[count] = ${row};`);
    }
    return notes.get(row) as string;
  };
  const outputs = output.columns.map(({ name, type }) => {
    const source = (writer.slots.get(name) as Slot).name;
    const cell = writer.cells.get(source);
    if (cell && !dropsRows) return cell.vector;
    if (cell) {
      const gathered = `${code.refer(gatherVector)}(${cell.vector}, ${notesOf(cell.row)}, count)`;
      return writer.openLoops > 0 || cell.row !== 'row' ? gathered : `count === size ? ${cell.vector} : ${gathered}`;
    }
    const [to, isNumbers] = [code.fresh(), type === 'double' && output.notNull.has(name)];
    allocations.push(`${to} = ${isNumbers ? 'new Float64Array' : code.refer(newValues)}(capacity)`);
    stores.push(`${to}[count] = ${source};`);
    return to;
  });
  const handOn = `${code.refer(emit)}(${code.refer(sink)}, change, count, [${outputs.join(', ')}]);`;

  preamble(
    `${writer.beforeLoop}\nlet ${['size = change.size', 'count = 0', 'capacity = size', ...allocations].join(', ')};`,
  );
  if (writer.openLoops > 0) {
    const restart = ['count = 0', `capacity = Math.min(2 * capacity, ${JOIN_BATCH})`, ...allocations];
    code.line(`if (count === capacity) { ${handOn} ${restart.join('; ')}; }`);
  }
  code.line(`${stores.join(' ')} count++; ${'}'.repeat(writer.openLoops + 1)}`);
  code.line(`if (count > 0) ${handOn}`);
  return code.compile<Sink>('change');
}

/** A pipeline that is called for its rows, instead of pushing them on. */
export function compileFunction(input: Layout, stages: readonly Stage[], output: Layout): (rows: Batch) => Batch {
  const none = concat([], output.columns.length);
  const places = placesPicked(input, stages, output);
  if (places?.length === input.columns.length && places.every((place, i) => place === i)) return (rows) => rows;
  if (places)
    return ({ size, vectors }) => (size === 0 ? none : { size, vectors: places.map((place) => vectors[place]) });
  const multiplies = stages.some(({ kind }) => kind !== 'project' && kind !== 'filter');
  let results: Batch[] = [];
  const push = generate(input, stages, output, (change) => results.push(change));
  return (rows) => {
    if (rows.size === 0) return none;
    if (multiplies) holding(results, () => push(added(rows)));
    else push(added(rows));
    const all = concat(results, output.columns.length);
    results = [];
    return all;
  };
}
