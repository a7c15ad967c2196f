// Few names, so that mappings, axioms, data and queries meet often.

import type { Term } from '../../reference/scenario.js';
import { EX } from '../../support/project.js';

export const named = (name: string): Term => `<${EX}${name}>`;

export const CLASS_NAMES = ['A', 'B', 'C', 'D'];
export const LINK_NAMES = ['p', 'q', 'r'];
export const THING_NAMES = ['e/1', 'e/2', 'e/12', 'e/1-2', 'e/1/2', 'f/1'];

export const CLASSES = CLASS_NAMES.map(named);
export const THINGS = THING_NAMES.map(named);
/** Properties whose values are mostly things. */
export const LINKS = LINK_NAMES.map(named);
/** Properties whose values are mostly numbers. */
export const MEASURES = ['v', 'w'].map(named);
export const GRAPHS = ['graph0', 'graph1', 'e/1'].map(named);
export const LABEL = named('label');
export const PROPERTIES = [...LINKS, ...MEASURES, LABEL];

/** The names that axioms are made of. */
export interface Vocabulary {
  readonly classes: readonly Term[];
  readonly links: readonly Term[];
  readonly things: readonly Term[];
}

export const EVERY_NAME: Vocabulary = { classes: CLASSES, links: LINKS, things: THINGS };
