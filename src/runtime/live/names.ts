// What a client may call a query or a document.

import { OntideError } from '../../values/errors.js';
import { shortened } from '../../values/phrases.js';

const NAME = /^[^\p{Cc}/\\]{1,200}$/u;

/** `what` is such as "a query". */
export function checkName(name: string, what: string): void {
  if (NAME.test(name)) return;
  const hint = 'A name has from 1 to 200 characters, and no slash or control character.';
  throw new OntideError('invalid', `${JSON.stringify(shortened(name))} cannot name ${what}`, undefined, hint);
}
