// Fuses a chain of filters, projections and joins with static rows into one generated loop over a batch.

import type { Expr } from '../../plan/expr.js';
import { conjuncts, isCall } from '../../plan/expr.js';
import type { Output } from '../../plan/plan.js';
import type { Batch, Vector } from '../../values/batch.js';
import { concat, newValues } from '../../values/batch.js';
import type { Column } from '../../values/value.js';
import { ABSENT } from '../key-table.js';
import type { Change, Sink } from '../operator.js';
import { added } from '../operator.js';
import type { StaticIndex } from '../static-index.js';
import { Code } from './code.js';
import type { Slot } from './expression.js';
import { ExpressionWriter } from './expression.js';

/** The columns of some rows, and those of them that are never null. */
export interface Layout {
  readonly columns: readonly Column[];
  readonly notNull: ReadonlySet<string>;
}

export type Stage =
  | { readonly kind: 'filter'; readonly condition: Expr }
  | { readonly kind: 'project'; readonly outputs: readonly Output[] }
  | { readonly kind: 'lookup'; readonly keys: readonly Expr[]; readonly index: StaticIndex; readonly layout: Layout };

/** What a join's output may grow to before it is handed on. */
const JOIN_BATCH = 4096;

class PipelineWriter {
  readonly code = new Code();
  slots = new Map<string, Slot>();
  openLoops = 0;

  load({ columns, notNull }: Layout, vectors: readonly string[], row: string): void {
    columns.forEach(({ name }, i) => {
      this.slots.set(name, { name: this.code.define(`${vectors[i]}[${row}]`), nullable: !notNull.has(name) });
    });
  }

  stage(stage: Stage): void {
    const { code } = this;
    const writer = new ExpressionWriter(code, this.slots);
    if (stage.kind === 'project') {
      this.slots = new Map(stage.outputs.map(({ name, expr }) => [name, writer.write(expr)]));
    } else if (stage.kind === 'filter') {
      for (const condition of conjuncts(stage.condition)) {
        code.line(`if (${writer.write(condition).name} !== true) continue;`);
        const tested = isCall(condition, 'bound') ? condition.args[0] : undefined;
        if (tested?.kind === 'column') this.slots.set(tested.name, { ...writer.write(tested), nullable: false });
      }
    } else {
      const key = code.refer(newValues(stage.keys.length));
      stage.keys.forEach((part, i) => code.line(`${key}[${i}] = ${writer.write(part).name};`));
      const [match, index, next] = [code.fresh(), code.refer(stage.index), code.refer(stage.index.next)];
      code.line(`for (let ${match} = ${index}.first(${key}); ${match} !== ${ABSENT}; ${match} = ${next}[${match}]) {`);
      this.openLoops++;
      const vectors = stage.index.vectors.map((vector) => code.refer(vector));
      this.load(stage.layout, vectors, match);
    }
  }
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

  const writer = new PipelineWriter();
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
  for (const stage of stages) writer.stage(stage);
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
  return (rows) => {
    if (rows.size > 0) push(added(rows));
    const all = concat(results, output.columns.length);
    results = [];
    return all;
  };
}
