// A parsed geometry. What is worked out about it stays with it, so that a static one is prepared once.

import type { JstsGeometry, Locator } from './jsts.js';
import type { Reference } from './reference.js';
import type { Axes, Box, Shape } from './shape.js';
import { atomsOf, boxOf, mapPositions, pathsOf } from './shape.js';
import type { SphericalAtom } from './sphere.js';

export class Geometry {
  /** With x and y alone, which is what the functions compute on. */
  readonly shape: Shape;
  /** Its points, lines and polygons. None if it is empty. */
  readonly atoms: readonly Shape[];
  readonly box: Box | undefined;

  inJsts: JstsGeometry | undefined;
  locator: Locator | undefined;
  onSphere: readonly SphericalAtom[] | undefined;
  #relabelled: Geometry | undefined;

  constructor(
    /** With all its axes. */
    readonly full: Shape,
    readonly reference: Reference,
    readonly axes: Axes = 'XY',
  ) {
    const shape = axes === 'XY' ? full : mapPositions(full, axes.length, ([x, y]) => [x, y]);
    this.shape = shape;
    this.atoms = atomsOf(shape);
    this.box = boxOf(shape.parts.length === 0 ? shape.paths : pathsOf(shape));
  }

  /** It is one position, which is then the corner of its box. */
  isPoint(): this is { readonly box: Box } {
    return this.shape.type === 'Point' && this.box !== undefined;
  }

  withReference(reference: Reference): Geometry {
    if (reference === this.reference) return this;
    if (this.#relabelled?.reference !== reference) this.#relabelled = new Geometry(this.full, reference, this.axes);
    return this.#relabelled;
  }

  /** For a part of it, which has its axes. */
  withShape(full: Shape): Geometry {
    return new Geometry(full, this.reference, this.axes);
  }
}
