// Checks a specification's statements.

import { withinStack } from '../../../values/nesting.js';
import { libraryScope } from '../library/index.js';
import type { Place } from '../place.js';
import { faultAt, locationOf } from '../place.js';
import type { Annotation, InputSyntax, OutputSyntax, Statement } from '../read/syntax.js';
import type { Unit } from './definitions.js';
import { declare } from './definitions.js';
import { check, checkArguments, reference } from './expressions.js';
import { Inference } from './inference.js';
import type { Code, Given, Output, Program } from './program.js';
import { Scope } from './scope.js';
import { elementOf, holdsFunction, holdsStream, known, showType } from './types.js';
import { resolveType } from './written-types.js';

export function checkSpecification(
  statements: readonly Statement[],
  start: Place,
  setting: Pick<Unit, 'base' | 'warnings'>,
): Program {
  const library = libraryScope();
  const duties: (() => unknown)[] = [];
  const unit: Unit = { ...setting, library, duties };
  const scope = new Scope(library, true);
  const work = (): Program => {
    const definitions = declare(statements, scope, unit);
    const inputs = statements.flatMap((each) => (each.kind === 'in' ? [declareInput(each, scope)] : []));
    let done = 0;
    const doDuties = (): void => {
      while (done < duties.length) duties[done++]();
    };
    doDuties();
    const outputs = statements.flatMap((each) => {
      if (each.kind === 'global') checkAnnotation(each.annotation, scope, unit);
      if (each.kind === 'in') each.annotations.forEach((annotation) => checkAnnotation(annotation, scope, unit));
      return each.kind === 'out' ? checkOutput(each, statements, scope, unit) : [];
    });
    doDuties();
    return { inputs, outputs, definitions };
  };
  return withinStack(start.source, work, () => locationOf(unit.reached ?? start));
}

function declareInput({ name, type: written }: InputSyntax, scope: Scope): Given {
  const type = resolveType(written, scope);
  if (!elementOf(type)) {
    const hint = holdsStream(type) ? undefined : `Write Events[${showType(type)}].`;
    throw faultAt(written.at, 'invalid', `an input is a stream, and ${showType(type)} is not`, hint);
  }
  if (holdsFunction(type)) throw faultAt(written.at, 'invalid', 'an input cannot carry functions');
  const input: Given = { kind: 'given', name: name.text, at: name.at, type };
  scope.declare('value', name, input);
  return input;
}

/** Gives its arguments. */
function checkAnnotation({ name, args }: Annotation, scope: Scope, unit: Unit): readonly Code[] {
  const inference = new Inference();
  const callee = reference(scope.get('value', name, 'annotation'), name.at);
  const call = inference.call(callee, checkArguments(args, callee.type, { unit, scope, inference }), name.at);
  inference.finish();
  const checked = call.kind === 'call' ? call.args : [];
  const stream = checked.find(({ type }) => holdsStream(type));
  if (stream) throw faultAt(stream.at, 'invalid', 'an annotation takes constants, not streams');
  return checked;
}

function checkOutput(output: OutputSyntax, statements: readonly Statement[], scope: Scope, unit: Unit): Output[] {
  const given = new Map(output.annotations.map((each) => [each.name.text, checkAnnotation(each, scope, unit)]));
  const isRaw = given.has('@raw');
  if (!output.value) {
    return statements
      .flatMap((each) => (each.kind === 'in' || each.kind === 'def' ? [each.name] : []))
      .map((name) => ({ name: name.text, at: output.at, code: reference(scope.get('value', name), name.at), isRaw }))
      .filter(({ code }) => elementOf(code.type) && !holdsFunction(code.type));
  }
  const inference = new Inference();
  const code = check(output.value, { unit, scope, inference });
  inference.finish();
  if (holdsFunction(code.type)) {
    throw faultAt(output.at, 'invalid', `a function cannot be an output, and this is ${showType(code.type)}`);
  }
  const label = given.get('@name')?.find(({ type }) => showType(type) === 'String');
  return spread(code, '').map((each) => ({ ...each, name: output.name, at: output.at, isRaw, label }));
}

/** A record that holds streams is an output for each member. */
function spread(code: Code, suffix: string): Pick<Output, 'code' | 'suffix'>[] {
  const type = known(code.type);
  if (type.kind !== 'record' || !holdsStream(type)) return [{ code, suffix }];
  return [...type.members].flatMap(([name, member]) =>
    spread({ kind: 'member', of: code, name, type: member, at: code.at }, `${suffix}.${name}`),
  );
}
