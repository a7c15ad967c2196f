// Fuses a chain of filters, projections and joins with static rows into one generated loop over a batch.

import type { Expr } from '../../plan/expr.js';
import type { Batch, Vector } from '../../values/batch.js';
import { concat, newValues } from '../../values/batch.js';
import type { Layout } from '../layout.js';
import { sideBySide } from '../layout.js';
import type { Change, Sink } from '../operator.js';
import { added } from '../operator.js';
import type { Stage } from './stages.js';
import { StageWriter } from './stages.js';

/** What a lookup's output may grow to before it is handed on. */
const JOIN_BATCH = 4096;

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

export function compilePipeline(input: Layout, stages: readonly Stage[], output: Layout, sink: Sink): Sink {
  const emit = ({ sign, exit }: Change, size: number, vectors: Vector[]): void => sink({ size, vectors, sign, exit });
  const passed = passedThrough(input, stages);
  const places = output.columns.map(({ name }) => passed.get(name));
  if (stages.every(({ kind }) => kind === 'project') && places.every((place) => place !== undefined)) {
    return (change) =>
      emit(
        change,
        change.size,
        places.map((place) => change.vectors[place]),
      );
  }

  const writer = new StageWriter();
  const { code } = writer;
  const inputs = input.columns.map((_, i) => code.define(`change.vectors[${i}]`));
  const outputs = places.map((place) => (place === undefined ? code.fresh() : inputs[place]));
  const written = output.columns.flatMap((column, i) => (places[i] === undefined ? [{ column, to: outputs[i] }] : []));
  const allocations = written.map(({ column: { name, type }, to }) => {
    const isNumbers = type === 'double' && output.notNull.has(name);
    return `${to} = ${isNumbers ? 'new Float64Array' : code.refer(newValues)}(capacity)`;
  });
  const handOn = `${code.refer(emit)}(change, count, [${outputs.join(', ')}]);`;

  code.line(`let ${['count = 0', 'capacity = change.size', ...allocations].join(', ')};`);
  code.line('for (let row = 0, size = change.size; row < size; row++) {');
  writer.load(input, inputs, 'row');
  for (const stage of stages) writer.write(stage);
  if (writer.openLoops > 0) {
    const restart = ['count = 0', `capacity = Math.min(2 * capacity, ${JOIN_BATCH})`, ...allocations];
    code.line(`if (count === capacity) { ${handOn} ${restart.join('; ')}; }`);
  }
  for (const { column, to } of written) code.line(`${to}[count] = ${writer.slots.get(column.name)?.name};`);
  code.line(`count++; ${'}'.repeat(writer.openLoops + 1)}`);
  code.line(`if (count > 0) ${handOn}`);
  return code.compile<Sink>('change');
}

/** A pipeline that is called for its rows, instead of pushing them on. */
export function compileFunction(input: Layout, stages: readonly Stage[], output: Layout): (rows: Batch) => Batch {
  let results: Batch[] = [];
  const push = compilePipeline(input, stages, output, (change) => results.push(change));
  const none = concat([], output.columns.length);
  return (rows) => {
    if (rows.size === 0) return none;
    push(added(rows));
    const all = concat(results, output.columns.length);
    results = [];
    return all;
  };
}

const PLACE: Layout = { columns: [{ name: 'place of the row', type: 'double' }], notNull: new Set() };

/** Gives the places of the rows that meet a condition. */
export function compileTest(input: Layout, condition: Expr): (rows: Batch) => number[] {
  const filtered = compileFunction(sideBySide(input, PLACE), [{ kind: 'filter', condition }], PLACE);
  return ({ size, vectors }) => {
    const passed = filtered({ size, vectors: [...vectors, new Float64Array(size).map((_, row) => row)] });
    return Array.from(passed.vectors[0].slice(0, passed.size) as ArrayLike<number>);
  };
}
