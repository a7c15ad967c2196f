// Errors and warnings at places in a specification's text.

import type { Diagnostic, ErrorCode, Location, SourceText } from '../../values/errors.js';
import { OntideError, locate } from '../../values/errors.js';

export interface Place {
  readonly offset: number;
}

export class Report {
  readonly warnings: Diagnostic[] = [];
  readonly source: SourceText;

  constructor(source: SourceText) {
    this.source = source;
  }

  locate({ offset }: Place): Location {
    return locate(this.source, offset);
  }

  error(code: ErrorCode, message: string, at: Place, hint?: string): OntideError {
    return new OntideError(code, message, this.locate(at), hint);
  }

  warn(message: string, at: Place): void {
    this.warnings.push({ message, location: this.locate(at) });
  }
}
