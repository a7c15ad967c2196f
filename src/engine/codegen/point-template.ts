// Recognises a template such as `POINT({lon} {lat})` over numbers, whose point can be made with no text.

import { noted, WKT_HEAD } from '../../values/geometry/cache.js';
import { Geometry } from '../../values/geometry/geometry.js';
import { geometryProblem, readGeometry } from '../../values/geometry/read.js';
import { checkedPath, simple } from '../../values/geometry/shape.js';
import type { Template } from '../../values/template.js';
import type { Value } from '../../values/value.js';
import { isNumeric } from '../../values/value.js';

/** What its literal would be read as. Undefined for any other template. */
export function pointMaker({
  head,
  texts,
  types,
  escaped,
}: Template): ((a: Value, b: Value) => Geometry | null) | undefined {
  if (head !== WKT_HEAD || escaped || types.length !== 2 || !types.every(isNumeric)) return undefined;
  const [before, between, after] = texts;
  const sample = `${before}1${between}2${after}`;
  const isPlain = /\bPOINT\s*\(\s*$/i.test(before) && /^\s+$/.test(between) && /^\s*\)\s*$/.test(after);
  if (!isPlain || geometryProblem(sample) !== undefined) return undefined;
  const { reference, box } = readGeometry(sample);
  const isSwapped = box?.minX === 2;
  return (a, b) => {
    try {
      const position = isSwapped ? [Number(b), Number(a)] : [Number(a), Number(b)];
      return new Geometry(simple('Point', [checkedPath('Point', position, 2)]), reference);
    } catch (error) {
      return noted(error);
    }
  };
}
