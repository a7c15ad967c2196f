// Finds what went wrong in the text of a Java exception.

import { shortened } from '../../values/phrases.js';

const CAUSE = /^(?:Caused by: )?(?:[a-z]\w*\.)+([A-Z][\w$]*)(?:: ((?:(?!\n\tat )[^])*))?/gm;
const WRAPPING = /^.*<Exception on server side:$/gm;
const LONGEST = 1200;

/** The innermost cause, without its stack. */
export function innermostCause(trace: string): string {
  const [, kind, message = ''] = [...trace.replace(WRAPPING, '').matchAll(CAUSE)].at(-1) ?? ['', '', trace];
  const text = [kind, message.replace(/\n\t\.\.\. \d+ more[^]*/, '').trim()].filter(Boolean).join(': ');
  return shortened(text, LONGEST);
}
