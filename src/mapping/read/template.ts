// Reads the text of a template.

import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { ValueMap } from './triples-map.js';

/** `{name}` is a column. A backslash makes the brace or backslash after it plain text. */
export function parseTemplate(template: string, location: Location): ValueMap {
  const malformed = (problem: string): OntideError =>
    new OntideError(
      'syntax',
      `this template has ${problem}`,
      location,
      'In a Turtle string, a plain brace is written \\\\{ or \\\\}.',
    );
  const texts: string[] = [];
  const names: string[] = [];
  let piece = '';
  for (const [token] of template.matchAll(/\\[{}\\]|[^]/g)) {
    const inName = texts.length > names.length;
    if (token === '{') {
      if (inName) throw malformed("a '{' inside a column's name");
      texts.push(piece);
      piece = '';
    } else if (token === '}') {
      if (!inName) throw malformed("a '}' with no '{' before it");
      if (piece === '') throw malformed('no column between { and }');
      names.push(piece);
      piece = '';
    } else {
      piece += token.slice(-1);
    }
  }
  if (texts.length > names.length) throw malformed("a '{' that is not closed");
  return { kind: 'template', texts: [...texts, piece], names, location };
}
