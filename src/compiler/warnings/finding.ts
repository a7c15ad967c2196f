// A reason for an empty answer that can be seen without data. It is a warning at registration, and what `why` says.

import type { Diagnostic } from '../../values/errors.js';

export type FaultCode = 'no-mapping' | 'near-miss' | 'wrong-place' | 'type-mismatch' | 'never-join' | 'implied-only';

export interface Finding extends Diagnostic {
  readonly code: FaultCode;
}

export function isFinding(warning: Diagnostic): warning is Finding {
  return 'code' in warning;
}
